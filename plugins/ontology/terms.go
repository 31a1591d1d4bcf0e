package ontology

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"genebook/plugins/bio"
)

// deepest bounds the longest chain of terms, and so the work per annotation. GO's is under 20.
const deepest = 100

// stanza is a term as a file states it.
type stanza struct {
	id, name, namespace        string
	parents                    []namedLink
	alternatives, replacements []string
	obsolete                   bool
}

type namedLink struct {
	id       string
	relation bio.Relation
}

// Terms is an ontology before genes are annotated to it.
type Terms struct {
	Release   string
	List      []bio.Term
	Positions map[string]int32 // by id, alternative id, or an obsolete id with one replacement
	Obsolete  map[string]bool
	// Dangling counts links to terms that the file lacks.
	Dangling int
}

func link(stanzas []stanza, namespace string) (*Terms, error) {
	t := &Terms{List: make([]bio.Term, 0, len(stanzas)), Positions: make(map[string]int32, len(stanzas)), Obsolete: map[string]bool{}}
	for i := range stanzas {
		s := &stanzas[i]
		if _, repeated := t.Positions[s.id]; repeated {
			return nil, fmt.Errorf("the term %s is defined twice", s.id)
		}
		switch {
		case s.id == "":
			return nil, fmt.Errorf("term number %d has no id", i+1)
		case s.obsolete:
			for _, id := range append(s.alternatives, s.id) {
				t.Obsolete[id] = true
			}
		default:
			t.Positions[s.id] = int32(len(t.List))
			t.List = append(t.List, bio.Term{ID: s.id, Name: cmp.Or(s.name, s.id), Aspect: aspectOf(cmp.Or(s.namespace, namespace))})
		}
	}
	if len(t.List) == 0 {
		return nil, errors.New("every term is obsolete")
	}
	t.addAliases(stanzas)
	for i := range stanzas {
		if !stanzas[i].obsolete {
			t.addParents(&stanzas[i])
		}
	}
	return t, t.setDepths()
}

func (t *Terms) addAliases(stanzas []stanza) {
	for i := range stanzas {
		s := &stanzas[i]
		current, aliases := s.id, s.alternatives
		if s.obsolete {
			if len(s.replacements) != 1 {
				continue
			}
			current, aliases = s.replacements[0], append(aliases, s.id)
		}
		at, ok := t.Positions[current]
		for _, alias := range aliases {
			if _, taken := t.Positions[alias]; ok && !taken {
				t.Positions[alias] = at
			}
		}
	}
}

func (t *Terms) addParents(s *stanza) {
	term := &t.List[t.Positions[s.id]]
	for _, parent := range s.parents {
		if at, ok := t.Positions[parent.id]; !ok {
			t.Dangling++
		} else if t.List[at].Aspect == term.Aspect {
			term.Parents = append(term.Parents, bio.Link{Term: at, Relation: parent.relation})
		}
	}
}

// setDepths takes the terms generation by generation, each after all its parents.
func (t *Terms) setDepths() error {
	children, waiting := make([][]int32, len(t.List)), make([]int, len(t.List))
	var generation []int32
	for i := range t.List {
		for _, parent := range t.List[i].Parents {
			if parent.Relation != bio.Regulates {
				children[parent.Term] = append(children[parent.Term], int32(i))
				waiting[i]++
			}
		}
		if waiting[i] == 0 {
			t.List[i].Depth, generation = 1, append(generation, int32(i))
		}
	}
	for level := 1; len(generation) > 0; level++ {
		if level > deepest {
			return fmt.Errorf("%s lies more than %d terms below a root, which is the limit", t.List[generation[0]].ID, deepest)
		}
		var next []int32
		for _, parent := range generation {
			for _, child := range children[parent] {
				term := &t.List[child]
				term.Depth = min(cmp.Or(term.Depth, deepest+1), t.List[parent].Depth+1)
				if waiting[child]--; waiting[child] == 0 {
					next = append(next, child)
				}
			}
		}
		generation = next
	}
	if at := slices.IndexFunc(waiting, func(n int) bool { return n > 0 }); at >= 0 {
		return fmt.Errorf("the is_a and part_of links above %s form a cycle; go-basic.obo has none", t.List[at].ID)
	}
	return nil
}

// name is the prefix of the terms' ids, such as GO.
func (t *Terms) name() string {
	if prefix, _, ok := strings.Cut(t.List[0].ID, ":"); ok {
		return prefix
	}
	return "ontology"
}
