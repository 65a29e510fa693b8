from psl_lsp.cli import main

main(prog_name="psl-lsp")
