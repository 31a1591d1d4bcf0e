package gocell

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strconv"
	"strings"
	"unicode"
)

// place is a line of one run of Go. Runs are numbered through the session.
type place struct{ run, line int }

// directive makes the compiler report what follows as being at the place.
func (p place) directive() string { return fmt.Sprintf("\n//line run%d:%d\n", p.run, p.line) }

// placeOf reads a position that a directive has set. Any other has run 0.
func placeOf(position token.Position) place {
	run, _ := strconv.Atoi(strings.TrimPrefix(position.Filename, "run"))
	return place{run, position.Line}
}

// parts is a run of Go, sorted into what belongs outside a function and what inside.
type parts struct {
	imports      []importSpec
	declarations []*declaration
	statements   string // the code with the rest blanked out, so that lines keep their numbers
}

type importSpec struct {
	name, path string
	at         place
}

type lexeme struct {
	kind   token.Token
	offset int
	depth  int // of the brackets around it
}

func scan(code string) []lexeme {
	file := token.NewFileSet().AddFile("", -1, len(code))
	var tokens scanner.Scanner
	tokens.Init(file, []byte(code), nil, 0) // the parser reports errors
	var all []lexeme
	for depth := 0; ; {
		position, kind, _ := tokens.Scan()
		if kind == token.RPAREN || kind == token.RBRACK || kind == token.RBRACE {
			depth--
		}
		all = append(all, lexeme{kind, file.Offset(position), depth})
		switch kind {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.EOF:
			return all
		}
	}
}

// isDeclaration reports whether the tokens of a statement belong outside a function.
// Variables do not: they are made in order, among the statements.
func isDeclaration(tokens []lexeme) bool {
	switch tokens[0].kind {
	case token.PACKAGE, token.IMPORT, token.TYPE, token.CONST:
		return true
	case token.FUNC:
		// A name follows, at once or after the receiver; a literal has a type or a body there.
		var outer []token.Token
		for _, t := range tokens {
			if t.depth == 0 {
				outer = append(outer, t.kind)
			}
		}
		return len(outer) > 1 && outer[1] == token.IDENT ||
			len(outer) > 4 && outer[3] == token.IDENT && outer[4] == token.LPAREN
	}
	return false
}

// split sorts code that starts at a place. After a syntax error it still returns the rest.
func split(code string, start place) (parts, error) {
	var (
		p           parts
		failure     error
		blanked     = []byte(code)
		tokens      = scan(code)
		at, counted = start, 0
	)
	for first, last := 0, 0; last < len(tokens); last++ {
		end := tokens[last]
		if end.kind != token.EOF && (end.kind != token.SEMICOLON || end.depth != 0) {
			continue
		}
		if from := tokens[first].offset; isDeclaration(tokens[first : last+1]) {
			at.line, counted = at.line+strings.Count(code[counted:from], "\n"), from
			if tokens[first].kind != token.PACKAGE {
				if err := p.add(code[from:end.offset], at); failure == nil {
					failure = err
				}
			}
			for i := from; i < end.offset; i++ {
				if blanked[i] != '\n' {
					blanked[i] = ' '
				}
			}
		}
		first = last + 1
	}
	p.statements = string(bytes.TrimRight(blanked, " \n"))
	return p, failure
}

func (p *parts) add(text string, at place) error {
	files, source := token.NewFileSet(), "package main"+at.directive()+text
	file, err := parser.ParseFile(files, "", source, parser.SkipObjectResolution)
	if err != nil {
		return syntaxError(err)
	}
	switch node := file.Decls[0].(type) {
	case *ast.FuncDecl:
		d := &declaration{names: []string{node.Name.Name}, at: at, written: text}
		if node.Body == nil {
			return &fault{at, fmt.Errorf("func %s has no body; its { goes on the same line", node.Name.Name)}
		}
		if node.Recv != nil && len(node.Recv.List) > 0 {
			d.receiver = receiverName(node.Recv.List[0].Type)
			d.names[0] = d.receiver + "." + node.Name.Name
		}
		p.declarations = append(p.declarations, d)
	case *ast.GenDecl:
		constants := &declaration{at: at, written: text} // a group stays whole, because of iota
		for _, spec := range node.Specs {
			position := files.Position(spec.Pos())
			switch spec := spec.(type) {
			case *ast.ImportSpec:
				imported := importSpec{at: placeOf(position)}
				imported.path, _ = strconv.Unquote(spec.Path.Value)
				if spec.Name != nil {
					imported.name = spec.Name.Name
				}
				p.imports = append(p.imports, imported)
			case *ast.TypeSpec:
				p.declarations = append(p.declarations, &declaration{
					names: []string{spec.Name.Name}, at: placeOf(position),
					written: "type " + source[position.Offset:files.Position(spec.End()).Offset],
				})
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					if name.Name != "_" {
						constants.names = append(constants.names, name.Name)
					}
				}
			}
		}
		if len(constants.names) > 0 {
			p.declarations = append(p.declarations, constants)
		}
	}
	return nil
}

// receiverName finds T in *T and T[K, V].
func receiverName(receiver ast.Expr) string {
	for node := range ast.Preorder(receiver) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

// fault is an error at a place.
type fault struct {
	at    place
	cause error
}

func (f *fault) Error() string { return f.cause.Error() }

func syntaxError(err error) error {
	list, ok := errors.AsType[scanner.ErrorList](err)
	if !ok {
		return err
	}
	first := list[0]
	for _, other := range list { // the list is sorted by the names that directives give
		if other.Pos.Offset < first.Pos.Offset {
			first = other
		}
	}
	return &fault{placeOf(first.Pos), errors.New("syntax error: " + first.Msg)}
}

// mention is a name in code, with what follows it after a dot, if anything.
type mention struct{ name, member string }

// mentionsIn returns the names that code might use, other than fields and methods.
func mentionsIn(code string) []mention {
	word := func(t lexeme) string {
		rest := code[t.offset:]
		return rest[:len(rest)-len(strings.TrimLeftFunc(rest, isNameRune))]
	}
	var mentions []mention
	tokens := scan(code)
	for i, t := range tokens {
		if t.kind != token.IDENT || i > 0 && tokens[i-1].kind == token.PERIOD {
			continue
		}
		m := mention{name: word(t)}
		if tokens[i+1].kind == token.PERIOD {
			m.member = word(tokens[i+2])
		}
		mentions = append(mentions, m)
	}
	return mentions
}

func isNameRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }
