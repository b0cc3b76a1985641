package terminal

import (
	"context"
	"time"

	"sqlpath.example/sqlpath.git/internal/shell"
)

// completionTime is how long a slow catalog may hold up a key.
const completionTime = 2 * time.Second

// endings returns the word before the cursor of a line, and the sorted endings that it could have.
func (t *terminal) endings(ctx context.Context, before, after string) (endings []string, word string) {
	ctx, cancel := context.WithTimeout(ctx, completionTime)
	defer cancel()
	before = t.pending.String() + unfold(before)
	completion := shell.Complete(ctx, t.shell.Session, before+unfold(after), len(before))
	word = before[completion.Start:]
	for _, offer := range completion.Offers {
		if isShowable(offer.Text) {
			endings = append(endings, offer.Text[len(word):])
		}
	}
	return endings, word
}
