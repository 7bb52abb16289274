class HalfWritten {
    void before() {
        first();
    }

    void unclosedBlock(Store store) {
        if (store.isOpen()) {
            store.flush();
    }

    void unclosedCall() {
        log("never ends
    }

    void after() {
        last();
    }
}
