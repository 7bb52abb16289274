#!/usr/bin/env node
var utils = require('./utils'),
    Router = require('./router').Router;
const { join, resolve: absolute } = require('path');
var debug = require('debug')('app');

function App(options) {
  this.router = new Router(options);
}

App.prototype.listen = function listen(port) {
  var self = this;
  return utils.serve(port, function onRequest(request) {
    self.router.handle(request, join('a', 'b'));
  });
};

App.create = () => new App({});

View.prototype = {
  render: function () {},
  get size() { return 1; },
};

module.exports = App;
module.exports.helper = utils.helper;
exports.start = function () {
  App.create().listen(80);
};
exports.Route = require('./route');
