namespace Maps;

class Draft
{
    void Before() { }

    void Broken(int a)
    {
        if (a > 0) {
            Save(a,
    }

    void After() => Close();
}
