#include <linux/fs.h>
#include "tile.h" /* a comment
that goes on */
#define LIMIT 4
#define NAME "a // b"
#define FLAGS \
	(1 | 2)
#define retry(call, n) \
	do { call(); backoff(n); } while (0)

typedef struct {
	struct tile *tile;
	int (*flush)(int force);
	unsigned ready : 1;
} slot_t, *slot_p;

typedef struct node { struct node *next; } node;
typedef void (*handler)(int);
enum color { RED, GREEN = 2 };
static DEFINE_MUTEX(lock);
static const char *names[] = { "{", "}" }, *other;

int prototype(void);
API(int) wrapped(const char *, ...);
extern int (parenthesised)(int);
void (*returns_pointer(int number))(int);

static inline __printf(1, 2) struct tile *
find_tile(slot_t *slot, int (*match)(int)) __acquires(lock)
{
	struct tile *tile = lookup('}');
#ifdef FAST
	if (match(1)) {
#else
	if (match(2) && slow()) {
#endif
		tile->ops->open(tile);
	}
	slot->flush(((struct tile *)slot)->size());
	return tile;
}

#if 0
it's not code {
#elif defined(A)
void platform(void) { a(); }
#else
void platform(void) { b(); }
#endif

int old_style(a, b)
	int a;
	char *b;
{
	return a;
}

SYSCALL_DEFINE1(tile, int, fd)
{
	return platform();
}

static const struct file_operations fops = {
	.open = find_tile,
};
module_init(platform);
