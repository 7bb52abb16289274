@TestOn('vm')
library maps;

import 'dart:async';
import 'package:maps/store.dart' as storage;
import 'stub.dart' if (dart.library.io) 'io.dart' show connect, Socket;
export 'shape.dart';
part 'layer.dart';

/* outer /* void hidden() {} */ still a comment */
const limit = 10;
typedef Tiles = List<Tile>;

@Deprecated('use {Grid}')
abstract base class Tile<T extends Shape> extends Shape with Named implements Comparable<Tile> {
  static final cache = Cache();
  final storage.Store _store;
  late final void Function(int)? onSaved;

  Tile(this._store, {required int id, Layer? layer}) : layers = {} {
    layer?.flush();
  }
  factory Tile.parse(String text) = _Parsed;

  Owner get owner => _store.owner(r'raw ${ \', '''${_store.name()} }''');
  set owner(Owner value) {}
  bool operator ==(Object other) => true;

  Future<Owner> merge(
    T first, [
    List<Layer> layers = const [],
  ]) async {
    final copy = await _store.find<Owner>(1);
    copy!.touch();
    for (final layer in layers) layer.flush();
    layers.forEach((layer) { layer.flush(); });
    first
      ..draw()
      ..erase(1);

    int twice(int n) => n * 2;
  }

  void _broken(int a) {
    save(a,
  }

  void after();
}

mixin Named on Shape {}

enum Side {
  left(1),
  right(2);

  const Side(int sign);
}

extension Shouting on String {
  String shout() => toUpperCase();
}
