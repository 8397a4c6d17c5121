package main

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"
)

// setFields gives each setting to the field of the struct that its name is the path of.
func setFields(target any, config map[string]string, words map[string]any) {
	for name, text := range config {
		field := reflect.ValueOf(target).Elem()
		for step := range strings.SplitSeq(name, ".") {
			if field = field.FieldByName(step); !field.IsValid() {
				must(fmt.Errorf("this program cannot set %s", name))
			}
		}
		field.Set(parse(text, field.Type(), words))
	}
}

// parse reads one of the library's words, or a number or flag. A duration is in milliseconds.
func parse(text string, kind reflect.Type, words map[string]any) reflect.Value {
	if word, isWord := words[text]; isWord {
		return reflect.ValueOf(word).Convert(kind)
	}
	value := reflect.New(kind).Elem()
	if json.Unmarshal([]byte(text), value.Addr().Interface()) != nil {
		must(fmt.Errorf("this program cannot read %q as a %s", text, kind))
	}
	if kind == reflect.TypeFor[time.Duration]() {
		value.SetInt(value.Int() * int64(time.Millisecond))
	}
	return value
}
