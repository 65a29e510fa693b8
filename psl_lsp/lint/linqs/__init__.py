"""What LINQS PSL 2.4 reads otherwise than it is written, or crashes on, and how to write it so that both agree."""
