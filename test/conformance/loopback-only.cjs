// Preloaded into the conformance suite, whose servers would listen on every interface.
const { Server } = require("node:net");

const listen = Server.prototype.listen;
Server.prototype.listen = function listenOnLoopback(_port, ...rest) {
  // The suite reads its port synchronously. With a host, Node binds asynchronously, unless the DNS lookup is synchronous too.
  const dns = require("node:dns");
  const { lookup } = dns;
  dns.lookup = (host, options, callback) =>
    options?.all ? callback(null, [{ address: host, family: 4 }]) : (callback ?? options)(null, host, 4);
  try {
    return listen.call(this, 0, "127.0.0.1", ...rest.filter((argument) => typeof argument === "function"));
  } finally {
    dns.lookup = lookup;
  }
};
