let package = Package(
    name: "Maps",
    targets: [
        .target(name: "Storage", path: "Lib/Store"),
        .target(name: "Maps", dependencies: [.target(name: "Storage")]),
        .testTarget(name: "MapsTests"),
    ]
)
