// `node bare-socket-client.cjs <socket> <callCount>`: the minimal process that sends a request and prints the response.
const { writeSync } = require("node:fs");
const { connect } = require("node:net");

const [path, callCount] = process.argv.slice(2);
const onread = {
  buffer: new Uint8Array(1024),
  callback(size, buffer) {
    writeSync(1, buffer, 0, size);
    process.exit();
  },
};
connect({ path, onread }).write(callCount);
