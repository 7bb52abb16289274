void before(void) {}

void unfinished(void)
{
	if (ready()) {
		save(
}

void after(void)
{
	before();
}
