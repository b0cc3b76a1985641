import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATN;
import org.antlr.v4.runtime.atn.ParserATNSimulator;
import org.antlr.v4.runtime.atn.PredictionContextCache;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.atn.Transition;
import org.antlr.v4.runtime.dfa.DFA;
import org.antlr.v4.runtime.dfa.DFAState;
import org.antlr.v4.tool.Grammar;

/**
 * Runs ANTLR's SLL prediction ahead of time, over every short sequence of tokens, and writes the
 * states that it builds. Left to run time, that work would add 20 ms to the first statement of
 * every process. internal/sql/descent/table.go describes the format.
 *
 * <p>Usage: Lookahead GRAMMAR OUTPUT
 */
public final class Lookahead extends ParserATNSimulator {
  /** A decision gets states until they hold this many configurations, which is what they cost to build. */
  private static final int CONFIGS_PER_DECISION = 8_000;

  /** From a larger state than this, where a name could stand, only the likely tokens are followed. */
  private static final int SMALL_STATE = 60;

  private static final List<String> LIKELY =
      List.of("WORD", "DOT", "COMMA", "LEFT_PAREN", "RIGHT_PAREN", "SYNTAX_PAREN", "STAR", "INTEGER_LITERAL",
          "STRING_LITERAL", "AS", "BY", "FROM", "IN", "ORDER", "PARTITION", "TABLE", "WHERE");

  private static final int DEAD_END = Short.MIN_VALUE;

  /** A cell is an alternative, the negated index of the next row, DEAD_END, or 0 to ask ANTLR at run time. */
  private List<int[]> rows = new ArrayList<>();

  /** The states of the decision that is being explored. */
  private DFA dfa;

  private final int[] roots;
  private final int tokenTypes;
  private final List<Integer> likely;

  private Lookahead(Grammar grammar, ATN atn) {
    super(atn, new DFA[0], new PredictionContextCache());
    setPredictionMode(PredictionMode.SLL);
    roots = new int[atn.getNumberOfDecisions()];
    tokenTypes = atn.maxTokenType + 1;
    likely = LIKELY.stream().map(grammar::getTokenType).toList();
    rows.add(new int[tokenTypes]);
  }

  public static void main(String[] args) throws IOException {
    Grammar grammar = Grammar.load(args[0]);
    Lookahead table = new Lookahead(grammar, grammar.getATN());
    for (int decision = 0; decision < table.roots.length; decision++) {
      table.explore(decision);
    }
    table.minimize();
    table.write(Path.of(args[1]));
  }

  /** Adds a row for each state of a decision, breadth first. */
  private void explore(int decision) {
    dfa = new DFA(atn.getDecisionState(decision), decision);
    DFAState start = new DFAState(computeStartState(dfa.atnStartState, ParserRuleContext.EMPTY, false));
    List<DFAState> states = new ArrayList<>(List.of(addDFAState(dfa, start)));
    Map<DFAState, Integer> indexes = new IdentityHashMap<>(Map.of(start, 0));
    roots[decision] = rows.size();
    int budget = CONFIGS_PER_DECISION;
    for (int i = 0; i < states.size(); i++) {
      DFAState state = states.get(i);
      DFAState[] targets = targets(state);
      boolean takesNames = targets[likely.get(0)] != ERROR && state.configs.size() > SMALL_STATE;
      int[] row = new int[tokenTypes];
      for (int type = 0; type < tokenTypes; type++) {
        DFAState target = targets[type];
        boolean isWorthIt = i == 0 || budget > 0 && (!takesNames || likely.contains(type));
        if (type > 0 && isWorthIt && isOpen(target) && indexes.putIfAbsent(target, states.size()) == null) {
          states.add(target);
          budget -= i == 0 ? 0 : target.configs.size();
        }
      }
      int atDeadEnd = getAltThatFinishedDecisionEntryRule(state.configs);
      for (int type = 0; type < tokenTypes; type++) {
        DFAState target = targets[type];
        if (target == ERROR) {
          // ANTLR falls back on an alternative that has left the rule, if there is one.
          row[type] = atDeadEnd == ATN.INVALID_ALT_NUMBER ? DEAD_END : atDeadEnd;
        } else if (target.isAcceptState) {
          row[type] = target.prediction;
        } else if (type > 0 && indexes.containsKey(target)) {
          row[type] = -(roots[decision] + indexes.get(target));
        }
      }
      rows.add(row);
      mergeCache = null;
    }
  }

  private static boolean isOpen(DFAState state) {
    return state != ERROR && !state.isAcceptState;
  }

  /** Returns the state that each type of token leads to. Type 0 is the end of input. */
  private DFAState[] targets(DFAState state) {
    BitSet[] matches = matches(state);
    Map<BitSet, DFAState> known = new HashMap<>();
    DFAState[] targets = new DFAState[tokenTypes];
    Arrays.setAll(targets, type -> type == 0
        ? computeTargetState(dfa, state, Token.EOF)
        : known.computeIfAbsent(matches[type], same -> computeTargetState(dfa, state, type)));
    return targets;
  }

  /** Returns, for each type of token, which of a state's transitions take it. Equal sets lead to one target. */
  private BitSet[] matches(DFAState state) {
    BitSet[] matches = new BitSet[tokenTypes];
    Arrays.setAll(matches, type -> new BitSet());
    int index = 0;
    for (var from : state.configs.getStates()) {
      for (Transition transition : from.getTransitions()) {
        for (int type = 1; type < tokenTypes && !transition.isEpsilon(); type++) {
          if (transition.matches(type, 0, atn.maxTokenType)) {
            matches[type].set(index);
          }
        }
        index++;
      }
    }
    return matches;
  }

  /** Merges the rows that no sequence of tokens tells apart. Row 0 stays the empty one. */
  private void minimize() {
    int[] classes = new int[rows.size()];
    for (int count = 1; ; ) {
      Map<List<Integer>, Integer> distinct = new HashMap<>();
      List<int[]> merged = new ArrayList<>();
      int[] refined = new int[rows.size()];
      for (int i = 0; i < refined.length; i++) {
        final int[] known = classes;
        int[] row = Arrays.stream(rows.get(i)).map(cell -> isRow(cell) ? -known[-cell] - 1 : cell).toArray();
        refined[i] = distinct.computeIfAbsent(runs(row), unseen -> {
          merged.add(Arrays.stream(row).map(cell -> isRow(cell) ? cell + 1 : cell).toArray());
          return merged.size() - 1;
        });
      }
      if (merged.size() == count) {
        Arrays.setAll(roots, decision -> refined[roots[decision]]);
        rows = merged;
        return;
      }
      count = merged.size();
      classes = refined;
    }
  }

  private static boolean isRow(int cell) {
    return cell < 0 && cell != DEAD_END;
  }

  /** Returns a row as pairs: where a run of equal cells ends, and the cell. */
  private static List<Integer> runs(int[] row) {
    List<Integer> runs = new ArrayList<>();
    for (int end = 1; end <= row.length; end++) {
      if (end == row.length || row[end] != row[end - 1]) {
        runs.add(end);
        runs.add(row[end - 1]);
      }
    }
    return runs;
  }

  private void write(Path path) throws IOException {
    try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(path)))) {
      out.writeInt(roots.length);
      out.writeInt(rows.size());
      for (int root : roots) {
        out.writeInt(root);
      }
      int offset = Integer.BYTES * (2 + roots.length + rows.size());
      for (int[] row : rows) {
        out.writeInt(offset);
        offset += Short.BYTES * runs(row).size();
      }
      for (int[] row : rows) {
        for (int number : runs(row)) {
          out.writeShort(number);
        }
      }
    }
  }
}
