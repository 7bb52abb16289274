# resource "hidden" "x" {}
terraform {
  required_version = ">= 1"
}

variable "region" {}

locals {
  name = "${var.region}-${lookup(var.tags, "}")}"
  zones = [
    data.aws_zones.all.names,
  ]
}

resource "aws_instance" "web" {
  subnet = module.network.subnet_id
  script = <<-END
    } $${not.this} ${local.name}
  END
}

data "aws_zones" "all" {}

module "network" {
  source = "./modules/network"
}

output "address" {
  value = aws_instance.web[0].public_ip
}
