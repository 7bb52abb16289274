from tests.link.support import LinkTest


class PlainTest(LinkTest):
    def test_a_script_calls_what_it_sources_however_indirectly(self):
        project = self.link(
            {
                "bin/deploy.sh": '. "$(dirname "$0")/../lib/all.sh"\nlog hello\n"$ROOT/bin/serve.sh"\nserve\n',
                "bin/serve.sh": "serve() { :; }\n",
                "lib/all.sh": 'source "$HERE/log.sh"\nsource ./all.sh\n',
                "lib/log.sh": "log() { :; }\n",
            }
        )
        self.assertEqual(
            project.imports("bin/deploy.sh"),
            {"lib/all.sh": "", "bin/serve.sh": "", "lib/log.sh": "uses its names"},
        )
        self.assertEqual(project.calls("bin/deploy.sh"), ["2 lib/log.sh:log"])
        self.assertEqual(project.possible("bin/deploy.sh"), ["4 serve"])

    def test_a_message_is_used_by_the_fields_and_methods_that_name_it(self):
        project = self.link(
            {
                "proto/shop/order.proto": """
                    package shop;
                    import "common/v1/money.proto";
                    import "google/protobuf/empty.proto";
                    message Order {
                      message Item { common.v1.Money price = 1; }
                      repeated Item items = 1;
                    }
                    service Orders { rpc Get(google.protobuf.Empty) returns (shop.Order); }
                """,
                "proto/common/v1/money.proto": "package common.v1;\nmessage Money {}\n",
            }
        )
        self.assertEqual(project.imports("proto/shop/order.proto"), {"proto/common/v1/money.proto": ""})
        self.assertEqual(
            project.calls("proto/shop/order.proto"),
            [
                "5 proto/common/v1/money.proto:Money",
                "6 proto/shop/order.proto:Order.Item",
                "8 proto/shop/order.proto:Order",
            ],
        )

    def test_xml_links_to_what_it_includes(self):
        project = self.link({"a/a.csproj": r'<ProjectReference Include="..\b\b.csproj"/>', "b/b.csproj": ""})
        self.assertEqual(project.imports("a/a.csproj"), {"b/b.csproj": ""})


class SchemasTest(LinkTest):
    def test_sql_names_mean_their_latest_definition(self):
        routine = "create function tidy() returns void as $$ $$;\n"
        project = self.link(
            {
                "db/1.sql": routine + "create table tiles (id int);\n",
                "db/2.sql": routine,
                "db/report.sql": "select tidy() from tiles;\n",
                "db/tiles.graphql": "type tiles { id: ID }\n",
            }
        )
        self.assertEqual(project.calls("db/report.sql"), ["1 db/2.sql:tidy"])
        self.assertEqual(set(project.imports("db/report.sql")), {"db/1.sql", "db/2.sql"})

    def test_graphql_links_to_fragments_and_types(self):
        project = self.link(
            {
                "query.graphql": '#import "./parts.graphql"\nquery Get($f: Filter) { ...Parts }\n',
                "parts.graphql": "fragment Parts on Tile { id }\n",
                "schema/filter.graphql": "input Filter { id: ID }\n",
            }
        )
        self.assertEqual(
            project.imports("query.graphql"), {"parts.graphql": "", "schema/filter.graphql": "uses its names"}
        )


class TerraformTest(LinkTest):
    def test_references_stay_within_their_folder(self):
        project = self.link(
            {
                "main.tf": """
                    module "net" {
                      source = "./net"
                      zone   = data.aws_zone.main.name
                      region = var.region
                    }
                    output "id" { value = module.net.id }
                """,
                "inputs.tf": 'variable "region" {}\ndata "aws_zone" "main" {}\n',
                "net/main.tf": 'variable "region" {}\n',
                "net/README.md": "",
            }
        )
        self.assertEqual(project.imports("main.tf"), {"net/main.tf": "", "inputs.tf": "same module"})
        self.assertEqual(
            project.calls("main.tf"),
            ["3 inputs.tf:data.aws_zone.main", "4 inputs.tf:var.region", "6 main.tf:module.net"],
        )
