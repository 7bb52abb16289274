angular.module('phones', ['ngRoute', 'core'])
  .factory('Phone', ['$resource', 'Settings', function (resource, settings) {
    return { query: function () {} };
  }])
  .controller('ListCtrl', ListCtrl)
  .component('phoneList', {
    templateUrl: 'list/list.html',
    controller: 'ListCtrl as list',
  })
  .config(function (CacheProvider) {
    route({ template: '<phone-detail></phone-detail>' });
  });

function ListCtrl(Phone) {
  Phone.query();
}
