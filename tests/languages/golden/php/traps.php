<h1>function markup() { it's not code</h1>
<?php
function heredocs()
{
    $sql = <<<SQL
        function inside() { } {$table->name()}
        SQL;
    return <<<'RAW'
    } class Nope {
    RAW . 'two
lines }';
}
# function commented() {
// ends with the tag ?> <b>{</b> <?php
if (!function_exists('guarded')) {
    function &guarded(array $items = [1, 2])
    {
        return new class ($items) extends Base {
            public function run() { return Base::class; }
        };
    }
}
?>
<p><?= heredocs() ?></p>
