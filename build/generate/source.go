package main

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
)

// source is what reflection cannot tell of the program. It names a type as reflection does: "api.Member".
type source struct {
	// comments are by type, or by type and field: "api.Member.Role".
	comments map[string]string
	// values holds each string type's constants, quoted, whichever package declares them.
	values map[string][]string
	// calls are each package's variables that a call with one string makes, in the order of the source.
	calls map[string][]variable
}

type variable struct{ file, name, argument, comment string }

func readSource() (*source, error) {
	s := &source{map[string]string{}, map[string][]string{}, map[string][]variable{}}

	read := func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return nil
		}

		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return err
		}

		s.addFile(strings.TrimSuffix(filepath.Base(path), ".go"), file)
		return nil
	}

	for _, folder := range []string{"relay", "storage", "app"} {
		if err := filepath.WalkDir(folder, read); err != nil {
			return nil, err
		}
	}

	return s, nil
}

func (s *source) addFile(name string, file *ast.File) {
	for _, decl := range file.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}

		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				s.addType(file.Name.Name, spec, oneLine(decl.Doc))
			case *ast.ValueSpec:
				s.addValue(file.Name.Name, name, spec, oneLine(cmp.Or(spec.Doc, decl.Doc)))
			}
		}
	}
}

func (s *source) addType(pkg string, spec *ast.TypeSpec, comment string) {
	typeName := pkg + "." + spec.Name.Name
	s.comments[typeName] = comment

	if structure, ok := spec.Type.(*ast.StructType); ok {
		for _, field := range structure.Fields.List {
			for _, name := range field.Names {
				s.comments[typeName+"."+name.Name] = oneLine(field.Doc) + oneLine(field.Comment)
			}
		}
	}
}

func (s *source) addValue(pkg, file string, spec *ast.ValueSpec, comment string) {
	if len(spec.Values) != 1 {
		return
	}

	switch value := spec.Values[0].(type) {
	case *ast.BasicLit:
		var typeName string
		switch typ := spec.Type.(type) {
		case *ast.Ident:
			typeName = pkg + "." + typ.Name
		case *ast.SelectorExpr:
			typeName = types.ExprString(typ)
		default:
			return
		}
		s.values[typeName] = append(s.values[typeName], value.Value)

	case *ast.CallExpr:
		if len(value.Args) != 1 {
			return
		}
		if literal, ok := value.Args[0].(*ast.BasicLit); ok {
			argument, _ := strconv.Unquote(literal.Value) // A number reads as "".
			s.calls[pkg] = append(s.calls[pkg], variable{file, spec.Names[0].Name, argument, comment})
		}
	}
}

func oneLine(comment *ast.CommentGroup) string {
	return strings.Join(strings.Fields(comment.Text()), " ")
}
