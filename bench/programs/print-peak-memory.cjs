// On Linux `maxRSS` includes the parent's size at fork, so `VmHWM` is read instead.
const { readFileSync, writeSync } = require("node:fs");

const readPeakKb = () =>
  process.platform === "linux"
    ? /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]
    : process.resourceUsage().maxRSS;
process.on("exit", () => writeSync(2, `peak-kb ${readPeakKb()}\n`));
