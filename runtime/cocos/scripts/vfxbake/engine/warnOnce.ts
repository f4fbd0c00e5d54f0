import { warn } from "cc";

const warned = new Set<string>();

export function warnOnce(message: string): void {
  if (warned.has(message)) return;
  warned.add(message);
  warn(`vfxbake: ${message}`);
}
