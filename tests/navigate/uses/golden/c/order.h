#define LIMIT 3
struct order {
    int count, total;
    struct order *next;
};
typedef struct {
    long total;
} cart_t;
