// Prints an Express application's routes as it registers them, one "METHOD PATH" a line.
//
//     node routes.js ENTRY
//
// Run it in the application's folder. The application is loaded, but does not listen.
const { resolve } = require("path");
const express = require(require.resolve("express", { paths: [process.cwd()] }));

const router = express.Router.prototype.use ? express.Router.prototype : express.Router;
const use = router.use;
router.use = function (path, ...rest) {
  const known = this.stack.length;
  const result = use.call(this, path, ...rest);
  for (const layer of this.stack.slice(known)) layer.prefix = typeof path === "string" ? path : "";
  return result;
};

const apps = [];
const init = express.application.init;
express.application.init = function () {
  apps.push(this);
  return init.call(this);
};
express.application.listen = () => ({ on() {} });

function print(stack, prefix) {
  for (const { route, handle, prefix: own } of stack) {
    if (route) {
      for (const method of Object.keys(route.methods)) {
        console.log(method === "_all" ? "ANY" : method.toUpperCase(), `${prefix}\t${[route.path].flat()[0]}`);
      }
    } else if (handle.stack) print(handle.stack, `${prefix}\t${own}`);
  }
}

require(resolve(process.argv[2]));
print((apps[0]._router || apps[0].router).stack, "");
process.exit(0);
