// Names in Go, by go/types. Other modules are not loaded: those that depend on them are unknown.
package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type loader struct {
	root, module string
	positions    *token.FileSet
	standard     types.Importer
	packages     map[string]*types.Package
}

func (l *loader) Import(path string) (*types.Package, error) {
	if !strings.HasPrefix(path, l.module) {
		if strings.Contains(strings.Split(path, "/")[0], ".") {
			return nil, fmt.Errorf("%s is of another module", path)
		}
		return l.standard.Import(path)
	}
	if l.packages[path] == nil {
		folder := l.root + path[len(l.module):]
		listed, _ := build.ImportDir(folder, 0)
		l.packages[path], _ = l.check(folder, listed.GoFiles, nil)
	}
	return l.packages[path], nil
}

func (l *loader) check(folder string, names []string, info *types.Info) (*types.Package, []*ast.File) {
	var files []*ast.File
	for _, name := range names {
		file, _ := parser.ParseFile(l.positions, filepath.Join(folder, name), nil, 0)
		files = append(files, file)
	}
	config := types.Config{Importer: l, Error: func(error) {}}
	checked, _ := config.Check(l.module+folder[len(l.root):], l.positions, files, info)
	return checked, files
}

func (l *loader) place(at token.Pos) string {
	position := l.positions.Position(at)
	return fmt.Sprintf("%s\t%d", strings.TrimPrefix(position.Filename, l.root+"/"), position.Line)
}

func (l *loader) report(folder string, names []string) {
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	_, files := l.check(folder, names, info)
	for _, file := range files {
		if os.Args[3] == "uses" {
			l.reportUses(file, info)
			continue
		}
		ast.Inspect(file, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok {
				if _, ok := info.Defs[name].(*types.Func); ok {
					fmt.Printf("def\t%s\t%s\n", l.place(name.Pos()), name.Name)
				}
			} else if call, ok := node.(*ast.CallExpr); ok {
				if name := calledName(call.Fun); name != nil {
					fmt.Printf("ref\t%s\t%s\t%s\n", l.place(name.Pos()), name.Name, l.target(info.Uses[name]))
				}
			}
			return true
		})
	}
}

func (l *loader) reportUses(file *ast.File, info *types.Info) {
	called := map[*ast.Ident]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			if _, isIndexed := node.Fun.(*ast.IndexExpr); !isIndexed {
				called[calledName(node.Fun)] = true
			}
		case *ast.CompositeLit:
			called[calledName(node.Type)] = true
		case *ast.Ident:
			if object := info.Uses[node]; object != nil && !called[node] {
				target := "-\t0"
				if isData(object) && strings.HasPrefix(object.Pkg().Path(), l.module) {
					target = l.place(object.Pos())
				}
				fmt.Printf("ref\t%s\t%s\t%s\n", l.place(node.Pos()), node.Name, target)
			} else if defined, isDefined := info.Defs[node]; isDefined && defined != nil && isData(defined) {
				fmt.Printf("def\t%s\t%s\n", l.place(node.Pos()), node.Name)
			} else if !isDefined && object == nil {
				fmt.Printf("ref\t%s\t%s\t?\t0\n", l.place(node.Pos()), node.Name)
			}
		}
		return true
	})
}

func isData(object types.Object) bool {
	if field, ok := object.(*types.Var); ok && field.IsField() {
		return true
	}
	_, isFunction := object.(*types.Func)
	return !isFunction && object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
}

func (l *loader) target(object types.Object) string {
	if object == nil {
		return "?\t0"
	}
	if _, ok := object.(*types.Func); ok && object.Pkg() != nil && strings.HasPrefix(object.Pkg().Path(), l.module) {
		return l.place(object.Pos())
	}
	return "-\t0"
}

func calledName(callee ast.Expr) *ast.Ident {
	switch callee := callee.(type) {
	case *ast.Ident:
		return callee
	case *ast.SelectorExpr:
		return callee.Sel
	case *ast.IndexExpr:
		return calledName(callee.X)
	}
	return nil
}

func main() {
	root, _ := filepath.Abs(os.Args[1])
	project, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	module := string(regexp.MustCompile(`(?m)^module (\S+)`).FindSubmatch(project)[1])
	build.Default.CgoEnabled = false
	positions := token.NewFileSet()
	l := &loader{root, module, positions, importer.ForCompiler(positions, "source", nil), map[string]*types.Package{}}
	filepath.WalkDir(filepath.Join(root, os.Args[2]), func(folder string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() {
			listed, _ := build.ImportDir(folder, 0)
			l.report(folder, append(listed.GoFiles, listed.TestGoFiles...))
			l.report(folder, listed.XTestGoFiles)
		}
		return nil
	})
}
