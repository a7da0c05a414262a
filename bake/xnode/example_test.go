package xnode_test

import (
	"fmt"
	"log"
	"os"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/bake/xnode"
)

func ExampleReadMapping() {
	project := os.DirFS("../../testdata/import/unity")
	src, err := bake.OpenSource(project, "mapping.yaml")
	if err != nil {
		log.Fatal(err)
	}
	format, err := xnode.ReadMapping(src)
	if err != nil {
		log.Fatal(err)
	}
	result := load.Loader{FS: project, Formats: []bake.Format{format}}.Load("Assets/Trees")
	if err := result.Problems.Err(); err != nil {
		log.Fatal(err)
	}
	boar := result.Store.Named("Boar")
	fmt.Println(boar.Node(0).Type, boar.Data(boar.Node(2).DataID).Name)
	// Output: reactive_selector IsHurt
}
