package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
)

const module = "github.com/skep-relay/skep/"

// source is what reflection cannot tell of a package.
type source struct {
	// comments are by "Type" or "Type.Field".
	comments map[string]string
	// values holds each string type's constants, quoted.
	values map[string][]string
	// calls are the variables made by a call with one string, in the order of the source.
	calls []variable
}

type variable struct{ file, name, argument, comment string }

// sources reads each of the module's packages when it is first asked for.
type sources map[string]*source

func (all sources) of(t reflect.Type) (*source, error) {
	if s := all[t.PkgPath()]; s != nil {
		return s, nil
	}

	s := &source{comments: map[string]string{}, values: map[string][]string{}}
	all[t.PkgPath()] = s

	dir, ours := strings.CutPrefix(t.PkgPath(), module)
	if !ours {
		return s, nil
	}

	paths, err := filepath.Glob(dir + "/*.go")
	if err != nil {
		return nil, err
	}

	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}

		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		s.addFile(strings.TrimSuffix(filepath.Base(path), ".go"), file)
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
				s.addType(spec, oneLine(decl.Doc))
			case *ast.ValueSpec:
				s.addValue(name, spec)
			}
		}
	}
}

func (s *source) addType(spec *ast.TypeSpec, comment string) {
	s.comments[spec.Name.Name] = comment

	if structure, ok := spec.Type.(*ast.StructType); ok {
		for _, field := range structure.Fields.List {
			for _, name := range field.Names {
				s.comments[spec.Name.Name+"."+name.Name] = oneLine(field.Doc) + oneLine(field.Comment)
			}
		}
	}
}

func (s *source) addValue(file string, spec *ast.ValueSpec) {
	if len(spec.Values) != 1 {
		return
	}

	switch value := spec.Values[0].(type) {
	case *ast.BasicLit:
		if typeName, ok := spec.Type.(*ast.Ident); ok {
			s.values[typeName.Name] = append(s.values[typeName.Name], value.Value)
		}
	case *ast.CallExpr:
		if len(value.Args) != 1 {
			return
		}
		if literal, ok := value.Args[0].(*ast.BasicLit); ok {
			argument, _ := strconv.Unquote(literal.Value) // A number reads as "".
			s.calls = append(s.calls, variable{file, spec.Names[0].Name, argument, oneLine(spec.Doc)})
		}
	}
}

func oneLine(comment *ast.CommentGroup) string {
	return strings.Join(strings.Fields(comment.Text()), " ")
}
