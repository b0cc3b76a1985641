package web

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"sqlpath.example/sqlpath.git/internal/remote/budget"
	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// maxErrorBody is as much of an error reply as is read. It leaves room for a Java stack trace.
const maxErrorBody = 256 << 10

// read returns the body that will be decoded into reply. It weighs the body
// as it arrives, so one that would expand too far is refused before its end.
func (c *Client) read(ctx context.Context, response *http.Response, reply any) ([]byte, error) {
	if response.StatusCode/100 != 2 {
		body, err := io.ReadAll(io.LimitReader(response.Body, maxErrorBody))
		if err != nil {
			return nil, cutOff(err)
		}
		return nil, newStatusError(response, body)
	}
	var body bytes.Buffer
	arriving := bufio.NewReader(io.TeeReader(io.LimitReader(response.Body, int64(c.MaxReply)+1), &body))
	err := budget.Of(ctx, c.MaxReply).SpendJSON(arriving, reply)
	if err == nil {
		_, err = io.Copy(io.Discard, arriving)
	}
	switch {
	case errors.Is(err, budget.ErrExceeded):
		return nil, err
	case err != nil:
		return nil, cutOff(err)
	case body.Len() > c.MaxReply:
		return nil, props.TooLarge(c.MaxReply)
	}
	return body.Bytes(), nil
}

func cutOff(err error) error { return fmt.Errorf("the reply was cut off: %w", err) }
