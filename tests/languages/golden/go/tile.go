package tiles

import (
	"fmt"
	_ "embed"
	db "example.com/app/store"
)

const (
	Limit = 10
	usage = `
func hidden() {

`
)

var shared, backup *db.Store
var registry = NewRegistry(
	Limit,
)

type (
	ID     string
	Owners []*Owner
)

// Tile is saved.
type Tile struct {
	db.Record
	*Base
	owner, heir *Owner `json:"owner"`
	byName      map[string][]Owner
}

type Saver interface {
	fmt.Stringer
	Save(force bool, tags ...string) (*Receipt, error)
}

func New[T Shape](shape T, a, b int) (tile *Tile, err error) {
	shape.Area()
	tile.Save(true)
	return
}

func (t *Tile) Save(force bool, tags ...string) (*Receipt, error) {
	db, err := db.Open(db.Options{Path: "}"}, '{')
	if session := db.Begin(); session != nil {
		session.Commit(tags...)
	} else {
		session.Abort()
	}
	for _, owner := range t.byName["a"] {
		owner.Greet()
	}
	copied, count := &Tile{}, Count()
	copied.owner.Greet()
	owners := make([]*Owner, count)
	owners[0].Greet()
	var label Label
	label.Print()
	switch shape := label.Shape().(type) {
	case *Circle:
		shape.Radius()
	default:
		shape.Area()
	}
	label.Value().(Saver).Save(false)
	go func(other *Owner) {
		other.Greet()
	}(t.heir)
	return nil, fmt.Errorf("failed: %w", err)
}

func (Stack[T]) empty() interface{} { return Nothing }
