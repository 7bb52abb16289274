import Foundation
@_exported import Storage

/* outer /* func hidden() {} */ still a comment */
let limit = 10

@available(*, deprecated, message: "use {Grid}")
public final class Tile<T: Shape>: Shape, Equatable where T: Sendable {
    public private(set) var store: Store?
    static let `default` = Cache()
    var label: String {
        #"raw \(no) " {"# + "\(store!.name()) }" + """
        func no() {
        """
    }

    init?(store: Store) { self.store = store }
    deinit {}
    subscript(index: Int) -> Owner { Owner() }

    class func merge(
        _ first: T,
        with layers: [Layer] = [],
        done: @escaping (Int) -> Void
    ) async throws -> Owner? {
        guard let copy = try await first.copy() else { return nil }
        if copy.isReady { copy.touch() }
        for layer in layers { layer.flush() }
        layers.forEach { $0.flush() }
        copy.transaction(1) { [weak self] session in session.commit() }
        (copy as? Admin)?.notify()
    }

    static func == (a: Tile, b: Tile) -> Bool { true }

    #if os(Linux)
    func flush(fast: Bool) {
    #else
    func flush() {
    #endif
        switch side {
        case let .angled(store): store.close()
        }
    }
}

enum Side {
    case left, right
    indirect case angled(Side)
}

protocol Shape {
    associatedtype Unit
    var area: Double { get }
    func draw()
}

extension String: Shape {
    private func broken(a: Int) {
        save(a,
    }

    func draw() {}
}
