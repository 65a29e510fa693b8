const COUNT = new Intl.NumberFormat("en");
const HUNDREDTHS = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function belief(value: number): string {
  return value.toFixed(2);
}

/** A force, distance or cost. Weights span many orders of size, so it is significant digits that count. */
export function amount(value: number): string {
  const size = Math.abs(value);
  if (size === 0) {
    return "0";
  }
  if (size < 0.001) {
    return value.toExponential(0);
  }
  return size >= 999.5 ? COMPACT.format(value) : value.toPrecision(size < 0.01 ? 1 : size < 1 ? 2 : 3);
}

/** With the digits that tell two runs of a large model apart. */
export function objective(value: number): string {
  return value < 1 ? amount(value) : HUNDREDTHS.format(value);
}

export function shortCount(count: number): string {
  return (count < 10_000 ? COUNT : COMPACT).format(count);
}

export function counted(count: number, noun: string): string {
  return `${COUNT.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function percent(share: number): string {
  return `${(Number.isFinite(share) ? share : 0) * 100}%`;
}
