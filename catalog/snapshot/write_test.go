package snapshot

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/remote/wire"
)

func TestLayOutKeepsEveryField(t *testing.T) {
	var object wire.Object
	for _, field := range reflect.ValueOf(&object).Elem().Fields() {
		switch field.Kind() {
		case reflect.String:
			field.SetString("x")
		case reflect.Slice:
			field.Set(reflect.MakeSlice(field.Type(), 2, 2))
		case reflect.Pointer:
			field.Set(reflect.New(field.Type().Elem()))
		default:
			field.Set(reflect.ValueOf(map[string]string{"k": "<v>"}))
		}
	}
	var read wire.Object
	require.NoError(t, json.Unmarshal(layOut(&object), &read))
	assert.Equal(t, object, read)
}
