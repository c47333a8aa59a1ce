// Preloaded into mcpin: DISK_FAULT="<fs function> <call number> <kill | error code>" makes that call fail.
const fs = require("node:fs");

const [functionName, callNumber, fault] = process.env.DISK_FAULT.split(" ");
const original = fs[functionName];
let callCount = 0;
fs[functionName] = (...args) => {
  if (++callCount !== Number(callNumber)) return original(...args);
  if (functionName === "writeFileSync") original(args[0], args[1].slice(0, 10));
  if (fault === "kill") process.kill(process.pid, "SIGKILL");
  throw Object.assign(new Error(`${fault}: the disk failed`), { code: fault });
};
require("node:module").syncBuiltinESMExports();
