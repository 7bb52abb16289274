include(":core", ":tools:cli")
includeBuild("build-logic")
project(":core").projectDir = file("modules/core")

tasks.register<Copy>("stage") {
    from("a")
}
