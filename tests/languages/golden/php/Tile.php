<?php

declare(strict_types=1);

namespace App\Models;

use App\Contracts\Fired as Baked;
use App\Services\{Kiln, Paint\Glaze};
use function App\Support\shine;

require_once __DIR__ . '/../bootstrap.php';

const MAX_TILES = 100;

/**
 * @property Wall $wall
 */
#[Table('tiles')]
final class Tile extends Model implements Baked, \Countable
{
    use HasCracks, Sorted {
        Sorted::sort insteadof HasCracks;
    }

    public const SMALL = 1, LARGE = 2;
    private const string SECRET = 'class Hidden {}';

    /** @var Crack[] */
    protected array $cracks = [];
    private static ?Glaze $glaze = null;

    public function __construct(private readonly Kiln $kiln, int $size = 1)
    {
        parent::__construct($size);
    }

    #[Pure]
    public static function make(
        Glaze|null $glaze,
        string ...$labels,
    ): static {
        self::$glaze->dry();
        return new static(new Kiln());
    }

    /** @return array<Crack> */
    public function cracks(): array
    {
        foreach ($this->cracks as $key => $crack) {
            $crack->fill($key, 2);
        }
        return $this->hasMany(Crack::class);
    }

    private function fire($unknown, callable $done): void
    {
        $oven = $this->kiln->open();
        $oven?->heat(900)->cool();
        $unknown->save();
        $done($oven);
        $oven->$done();
        array_map(fn (Glaze $glaze) => $glaze->dry(), []);
        array_map([$this, 'cracks'], []);
        try {
            shine("a {$this->wall->name()} b" . \App\Support\Clock::now());
        } catch (Overheated $error) {
            $error->report();
        }
    }
}

interface Shape
{
    public function area(): float;
}

enum Finish: string
{
    case Matte = 'matte';

    public function label(): string { return ucfirst($this->value); }
}
