package main

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"syscall/js"
)

const saveKey = "thicket-stealth"

func readSave() ([]byte, error) {
	item, err := storage("getItem", saveKey)
	if err != nil {
		return nil, err
	}
	if item.IsNull() {
		return nil, fs.ErrNotExist
	}
	return base64.StdEncoding.DecodeString(item.String())
}

func writeSave(file []byte) error {
	_, err := storage("setItem", saveKey, base64.StdEncoding.EncodeToString(file))
	return err
}

// storage calls a method of localStorage, which throws if it is full or forbidden.
func storage(method string, args ...any) (result js.Value, err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("%v", thrown)
		}
	}()
	// Only a call turns an exception into a panic; a plain Get would end the program.
	local := js.Global().Get("Reflect").Call("get", js.Global(), "localStorage")
	return local.Call(method, args...), nil
}
