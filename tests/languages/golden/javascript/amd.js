define(['knockout', 'views/base', 'exports', 'bindings/chosen'], function (ko, BaseView) {
    var ListView = BaseView.extend({
        initialize: function (options) {
            BaseView.prototype.initialize.call(this, options);
            this.items = ko.observableArray();
            this.refresh();
        },
        refresh() {},
    });
    return ListView;
});
