class Draft {
    fun before() = 1

    fun broken(a: Int) {
        if (a > 0) {
            save(a,
    }

    val pending =

    fun after() {
        close()
    }
}
