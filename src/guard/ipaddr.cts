// To import a CommonJS file, Node first scans it for export names. ipaddr.js is long enough to set V8 optimising the
// scanner, which costs more than starting Node does. Through this file only these lines are scanned.
import ipaddr = require('ipaddr.js');

export = ipaddr;
