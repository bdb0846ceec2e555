package dev.pluginhost.runtime.modules;

import com.oracle.js.parser.ir.Block;
import com.oracle.js.parser.ir.VarNode;
import java.util.HashMap;
import java.util.Map;

/**
 * Rewrites {@code using} declarations, which neither GraalJS nor swc does. The rest of the block
 * goes into a {@code try}, on the same lines. Those in the head of a loop are left to fail.
 */
final class UsingDeclarations {
  private static final String DISPOSE = "%s?.[Symbol.dispose]();";
  private static final String DISPOSE_LATER =
      "if (%1$s != null) await (%1$s[Symbol.asyncDispose] ?? %1$s[Symbol.dispose]).call(%1$s);";

  private UsingDeclarations() {}

  static void lower(SyntaxTree tree) {
    Map<Integer, String> blockEnds = new HashMap<>();
    // By the start of each statement, the end of its latest declarator.
    Map<Integer, Integer> lowered = new HashMap<>();
    for (Map.Entry<VarNode, Block> entry : tree.all(VarNode.class).entrySet()) {
      VarNode variable = entry.getKey();
      int start = variable.getStart();
      boolean awaits = tree.code.startsWith("await ", start);
      if (!variable.isConst() || !(awaits || tree.code.startsWith("using ", start))) {
        continue;
      }
      // A module's exports cannot stand in a try block.
      boolean guarded = !entry.getValue().equals(tree.root.getBody());
      // The parser ends a node before its closing quote.
      int end = variable.getFinish();
      end += end < tree.code.length() && "'\"`".indexOf(tree.code.charAt(end)) >= 0 ? 1 : 0;
      tree.replace(lowered.getOrDefault(start, start), variable.getName().getStart(), "const ");
      tree.insert(end, guarded ? ";try{" : ";");
      lowered.put(start, end);
      String dispose = (awaits ? DISPOSE_LATER : DISPOSE).formatted(variable.getName().getName());
      blockEnds.merge(
          guarded ? entry.getValue().getFinish() - 1 : tree.code.length(),
          guarded ? "}finally{" + dispose + "}" : "\n;" + dispose,
          (outer, inner) -> inner + outer);
    }
    blockEnds.forEach(tree::insert);
  }
}
