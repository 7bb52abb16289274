"""Each framework's way to declare a route gives its whole path and its handler."""

from coldstart.navigate.wire.links import Wire
from tests.navigate.uses.support import indexed
from tests.support import RepoTest

# Folder -> its files, and the routes that they declare with their handlers.
APPS = {
    "fastapi": ({
        "conf.py": "class Settings:\n    API: str = '/api/v1'\nsettings = Settings()\n",
        "orders.py": "router = APIRouter(prefix='/orders')\n@router.get('/{id}')\ndef show(id): ...\n"
                     "@router.post(\n    '',\n    status_code=201,\n)\nasync def create(): ...\n"
                     "# @router.get('/old')\n@mock.patch('a.b')\ndef other(): ...\n",
        "main.py": "import orders\nfrom conf import settings\napp = FastAPI()\n"
                   "app.include_router(orders.router, prefix=settings.API)\n",
    }, {"GET /api/v1/orders/{id}": "show", "POST /api/v1/orders": "create"}),
    "flask": ({
        "auth.py": "bp = Blueprint('a', __name__, url_prefix='/own')\n"
                   "@bp.route('/in/<int:n>', methods=['GET', 'POST'])\ndef login(n): ...\n",
        "site.py": "def files(p): ...\ndef make():\n    app = Flask(__name__)\n    from auth import bp as auth\n"
                   "    app.register_blueprint(auth, url_prefix='/auth')\n"
                   "    app.add_url_rule('/f/<path:p>', view_func=files)\n",
    }, {"GET /auth/in/{n}": "login", "POST /auth/in/{n}": "login", "ANY /f/{p...}": "files"}),
    "django": ({
        "shop/__init__.py": "",
        "shop/views.py": "def cart(r): ...\nclass Tile(View): ...\n",
        "shop/urls.py": "from . import views\nextra = [path('cart/', views.cart)]\nurlpatterns = [\n"
                        " re_path(r'^t/(?P<pk>\\d+)\\.json$', login(views.Tile.as_view(a=b))),\n"
                        " path('my/', include(extra)),\n path('x/', include([path('y/', views.cart)])),\n]\n",
        "urls.py": "urlpatterns = [path('shop/', include('shop.urls')), path('admin/', admin.site.urls)]\n",
    }, {"ANY /shop/t/{pk}.json": "Tile", "ANY /shop/my/cart/": "cart", "ANY /shop/x/y/": "cart"}),
    "rest": ({
        "api.py": "class Tags(ViewSet):\n    def list(self): ...\n    @action(detail=True, methods=['post'])\n"
                  "    def pin(self): ...\nrouter = SimpleRouter()\nrouter.register('tags', Tags)\n"
                  "urlpatterns = [path('v1/', include(router.urls))]\n",
    }, {"GET /v1/tags": "Tags.list", "POST /v1/tags/{pk}/pin": "Tags.pin", "POST /v1/tags": "Tags",
        **{f"{verb} /v1/tags/{{pk}}": "Tags" for verb in ("GET", "PUT", "PATCH", "DELETE")}}),
    "express": ({
        "users.js": "const router = express.Router()\nfunction show() {}\nrouter.get('/:id', auth, show)\n"
                    "router.route('/').post((req, res) => {})\nmodule.exports = router\n",
        "app.js": "const app = express()\napp.use('/users', guard, require('./users'))\napp.get('env')\n"
                  "api.post('/not/a/route', data)\n",
    }, {"GET /users/{id}": "show", "POST /users/": None}),
    "exported": ({
        "a.js": "const r = module.exports = Router()\nfunction show() {}\nr.get(['/a', '/b',], show)\n",
        "app.js": "app.use(['/v1', '/v2'], require('./a'))\n",
    }, {f"GET /{version}/{name}": "show" for version in ("v1", "v2") for name in "ab"}),
    "jsloops": ({
        "app.js": "const app = express()\nfunction one() {}\nfunction two() {}\n"
                  "const files = new Map([\n  ['/a.js', 'x'], // first\n  ['/b.js', 'y'],\n])\n"
                  "for (const [at, file] of files) {\n  log(at)\n\n  app.get(at, one)\n}\napp.put(at, one)\n"
                  "const pages = { c: one, 'd-e': two }\n"
                  "Object.entries(pages).forEach(([name, show]) => app.get(`/p/${name}`, show))\n"
                  "for (const name in pages) app.post('/q/' + name, two);\n"
                  "[{ at: '/f', run: one }].forEach(function (it, n) { app.get(it.at, it.run) })\n"
                  "for (const { at, run } of [{ at: '/g', run: two }]) app.get(at, run)\n"
                  "for (const at of load()) app.get(at, one)\n",
    }, {"GET /a.js": "one", "GET /b.js": "one", "GET /p/c": "one", "GET /p/d-e": "two", "POST /q/c": "two",
        "POST /q/d-e": "two", "GET /f": "one", "GET /g": "two"}),
    "pyloops": ({
        "app.py": "app = FastAPI()\ndef one(): ...\ndef two(): ...\nPAGES = {'/h': one, '/i': two}\n"
                  "for at, view in PAGES.items():\n    app.add_api_route(at, view)\n"
                  "for name in ('j', 'k'):\n    @app.post(f'/{name}/{{name}}')\n    def three(): ...\n"
                  "urlpatterns = [\n    path(name + '/', view)\n    for name, view in [('l', one)]\n]\n",
    }, {"GET /h": "one", "GET /i": "two", "POST /j/{name}": "three", "POST /k/{name}": "three",
        "ANY /l/": "one"}),
    "nest": ({
        "main.ts": "app.setGlobalPrefix('api')\n",
        "cats.ts": "@Controller('cats')\nexport class Cats {\n  @Get(':id')\n  @Auth()\n  one() {}\n}\n",
    }, {"GET /api/cats/{id}": "Cats.one"}),
    "next": ({
        "next.config.js": "", "app/(shop)/api/[id]/route.ts": "export function PUT() {}\n",
        "pages/docs/[...all].tsx": "", "pages/_app.tsx": "", "lib/pages/no.tsx": "",
    }, {"PUT /api/{id}": "PUT", "GET /docs/{all...}": None}),
    "unconfigured": ({"package.json": '{"dependencies": {"next": "15"}}', "pages/api/a.ts": "",
                      "b/package.json": '{"version": "next"}', "b/pages/api/no.ts": ""}, {"ANY /api/a": None}),
    "nuxt": ({"nuxt.config.ts": "", "server/api/cats/index.post.ts": ""}, {"POST /api/cats": None}),
    "kit": ({"svelte.config.js": "", "src/routes/a/[b]/+server.js": "export const GET = () => 1\n"},
            {"GET /a/{b}": "GET"}),
    "spring": ({
        "A.java": '@RequestMapping(A.BASE)\nclass A {\n static final String BASE = "/owners";\n @GetMapping\n'
                  ' void all() {}\n @RequestMapping(value = "/{id}", method = RequestMethod.PUT)\n void save() {}\n}',
        "B.java": 'import javax.ws.rs.*;\n@Path("/pets")\nclass B {\n @DELETE\n @Path("{id}")\n void drop() {}\n}',
        "D.java": 'class D {\n @PostMapping({"/d", A.BASE + "/d"})\n void both() {}\n}',
        "C.java": '@FeignClient("x")\ninterface C {\n @GetMapping("/far")\n void far();\n}',
    }, {"GET /owners": "A.all", "PUT /owners/{id}": "A.save", "DELETE /pets/{id}": "B.drop", "POST /d": "D.both",
        "POST /owners/d": "D.both"}),
    "asp": ({
        "Base.cs": '[Route("api/[controller]")]\nclass Base {}\n',
        "Todo.cs": 'class TodoController : Base {\n [HttpGet("{id:int}")]\n void One() {}\n'
                   ' [HttpPost("/root")]\n void Add() {}\n}\n',
        "Ends.cs": 'static class Ends {\n static void Drop() {}\n static void Map(WebApplication app) {\n'
                   '  var g = app.MapGroup("/v2");\n  g.MapDelete("/{id}", Drop);\n }\n}\n',
    }, {"GET /api/Todo/{id}": "TodoController.One", "POST /root": "TodoController.Add",
        "DELETE /v2/{id}": "Ends.Drop"}),
    "go": ({
        "go.mod": "module x\n",
        "main.go": 'package main\nimport "net/http"\nfunc show() {}\nfunc main() {\n'
                   '\thttp.HandleFunc("GET /a/{id}", show)\n\tv1 := r.Group("/v1", auth())\n\tusers(v1)\n'
                   '\tr.Route("/c", func(r chi.Router) {\n\t\tr.Put("/{n}", show)\n\t})\n'
                   '\tr.HandleFunc("/g", show).Methods("POST")\n\tcache.Get("key", &out)\n}\n'
                   'func users(g *gin.RouterGroup) {\n\tg.GET("/u/:name", show)\n}\n',
    }, {"GET /a/{id}": "show", "GET /v1/u/{name}": "show", "PUT /c/{n}": "show", "POST /g": "show"}),
    "axum": ({
        "main.rs": 'fn a() {}\nfn b() {}\nfn users() -> Router {\n Router::new().route("/:id", get(a).post(b))\n}\n'
                   'fn main() {\n let app = Router::new().nest("/users", users());\n}\n',
    }, {"GET /users/{id}": "a", "POST /users/{id}": "b"}),
    "rails": ({
        "config/routes.rb": "namespace :admin do\n  resources :tiles, only: :show do\n    post :lock, on: :member\n"
                            "    member { put :pin; put :unpin }\n    get :near\n"
                            "    resources :notes, only: %i[index destroy], shallow: true\n  end\nend\n"
                            "get 'help(/:page)' => 'help#show'\n",
        "app/controllers/admin/tiles_controller.rb": "class Admin::TilesController\n  def show; end\nend\n",
    }, {"GET /admin/tiles/{id}": "Admin.TilesController.show", "POST /admin/tiles/{id}/lock": None,
        "GET /admin/tiles/{tile_id}/notes": None, "DELETE /admin/notes/{id}": None, "GET /help": None,
        "GET /help/{page}": None, "PUT /admin/tiles/{id}/pin": None, "PUT /admin/tiles/{id}/unpin": None,
        "GET /admin/tiles/{tile_id}/near": None}),
    "gateway": ({
        "shop.proto": 'service Shop {\n rpc Show(In) returns (Out) {\n  option (google.api.http) = {\n'
                      '   get: "/v1/{name=shelves/*/books/*}"\n   additional_bindings { post: "/v1/books/{id}" }\n'
                      '  }; // get: "/old"\n }\n rpc Other(In) returns (Out);\n}\n',
    }, {"GET /v1/shelves/{}/books/{}": "Shop.Show", "POST /v1/books/{id}": "Shop.Show"}),
    "laravel": ({
        "Songs.php": "<?php\nclass Songs { function play() {} function index() {} }\n",
        "routes/api.php": "<?php\nRoute::prefix('v1')->middleware('a')->group(function () {\n"
                          " Route::post('play/{song?}', [Songs::class, 'play']);\n"
                          " Route::apiResource('songs', Songs::class)->only('index');\n});\n",
    }, {"POST /api/v1/play/{song?}": "Songs.play", "GET /api/v1/songs": "Songs.index"}),
}  # fmt: skip


class RoutesTest(RepoTest):
    def routes(self):
        with indexed(self.root, self.scratch / "cache") as relations:
            self.assertEqual(relations.snapshot.catalog.problems, {})
            return Wire(relations).requests.table.routes

    def test_every_framework(self):
        self.write(
            {f"{app}/{path}": text for app, (files, _) in APPS.items() for path, text in files.items()}
        )
        routes = self.routes()
        for app, (_, expected) in APPS.items():
            with self.subTest(app):
                own = [route for route in routes if route.path.startswith(app + "/")]
                self.assertEqual({it.name: it.handler and it.handler[1] for it in own}, expected)

    def test_routers_that_mount_each_other_and_unknown_prefixes(self):
        self.write({"a.py": "a = APIRouter()\nb = APIRouter(prefix=os.environ['P'])\na.include_router(b, prefix='/b')\n"
                            "b.include_router(a, prefix='/a')\n@b.get('/x')\ndef x(): ...\n"})  # fmt: skip
        self.assertEqual([route.name for route in self.routes()], ["GET /b/{...}/x"])
