/** Under steady load V8 lets both generations grow to several times their live size, and retains the memory. */
export function limitHeapGrowth(): void {
  process.getBuiltinModule("node:v8").setFlagsFromString("--semi-space-growth-factor=1 --heap-growing-percent=20");
}
