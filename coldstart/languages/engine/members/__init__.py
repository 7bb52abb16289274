"""What Kotlin, Scala, Swift, C#, Dart and Groovy share on top of ``braces``, which it may import.

A language is a subclass of one of two readers, and is mostly a table of class attributes:

    keyword_first.KeywordFirstReader    fun save(tile: Tile): Boolean     Kotlin, Scala, Swift
    type_first.TypeFirstReader          bool save(Tile tile)              C#, Dart, Groovy

A function that is called as a member of a type that it is not declared in is listed in
``config["extensions"]``, as ``{short name: [[dotted symbol, ref of the extended type], ...]}``.
"""
