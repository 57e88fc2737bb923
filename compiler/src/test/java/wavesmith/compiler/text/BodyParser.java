package wavesmith.compiler.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Encoding;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;

/** Reads the blocks of one printed function. Values may have any names. */
final class BodyParser {

    private final Function function;
    private final Map<String, Symbol> symbols;
    private final List<Block> blocksById = new ArrayList<>();
    private final Map<String, Node> values = new HashMap<>();

    BodyParser(Function function, Map<String, Symbol> symbols) {
        this.function = function;
        this.symbols = symbols;
    }

    /** All nodes are made before any gets its arguments. */
    void parse(List<Words> lines) {
        List<Block> order = new ArrayList<>();
        List<Runnable> rests = new ArrayList<>();
        for (Words words : lines) {
            if (words.at("b\\d+")) {
                order.add(block(words));
                words.expect(":");
                blocks(words, "<-", order.getLast().predecessors());
            } else {
                Node node = start(words);
                order.getLast().append(node);
                rests.add(() -> finish(node, words));
            }
        }
        rests.forEach(Runnable::run);
        function.blocks().clear();
        function.blocks().addAll(order);
    }

    private Block block(Words words) {
        int id = Integer.parseInt(words.next().substring(1));
        while (blocksById.size() <= id) {
            blocksById.add(function.newBlock());
        }
        return blocksById.get(id);
    }

    private void blocks(Words words, String arrow, List<Block> list) {
        for (boolean more = words.accept(arrow); more; more = words.accept(",")) {
            list.add(block(words));
        }
    }

    private Node start(Words words) {
        if (!words.at("%.*")) {
            return operation(words, Type.VOID);
        }
        String name = words.next();
        words.expect(":");
        Type type = words.type();
        Bank bank = words.constantOr(Bank.NONE);
        int register = words.at("\\$.*") ? words.register() : Operand.NONE;
        words.expect("=");
        Node node = operation(words, type);
        node.setBank(bank);
        node.setRegister(register);
        values.put(name, node);
        return node;
    }

    private Node operation(Words words, Type type) {
        String name = words.next();
        Opcode opcode = Opcode.named(name);
        Node node = function.newNode(opcode != null ? Op.MACHINE : Op.valueOf(name.toUpperCase(Locale.ROOT)), type, 0);
        if (opcode != null) {
            node.setOpcode(opcode);
        }
        return node;
    }

    private void finish(Node node, Words words) {
        if (words.acceptImmediate()) {
            node.setImmediate(immediate(node, words));
            words.expect("]");
        }
        for (boolean more = atArgument(words); more; more = words.accept(",")) {
            node.addArg(argument(words));
        }
        blocks(words, "->", node.block().successors());
        node.setFlags(node.op().effects());
        if (words.accept("{")) {
            node.addFlags(words.bits(Spelling.FLAGS));
            words.expect("}");
        }
        if (words.accept("encoding")) {
            node.setEncoding(words.constant(Encoding.class));
        }
        if (words.accept("modifiers")) {
            node.setModifiers(words.number());
        }
        if (!words.at("")) {
            node.setDetail(details(words).detail());
        }
        if (!words.at("")) {
            throw words.error("the end of the line");
        }
    }

    private DetailParser details(Words words) {
        return new DetailParser(words, symbols, function.target());
    }

    private static long immediate(Node node, Words words) {
        if (words.at("-?\\d.*")) {
            return words.number();
        }
        if (node.is(Op.ATOMIC)) {
            return words.constant(AtomicOp.class).code();
        }
        List<Integer> predicates = node.op().name().startsWith("ICMP")
                ? Predicate.OF_INTEGERS
                : IntStream.rangeClosed(0, Predicate.F_TRUE).boxed().toList();
        String name = words.next();
        return predicates.stream()
                .filter(predicate -> Predicate.name(predicate).equals(name))
                .findFirst()
                .orElseThrow(() -> words.error("a predicate"));
    }

    private static boolean atArgument(Words words) {
        return words.at("[%$\"].*|-?\\d.*|true|false|none") || words.atType();
    }

    private Node argument(Words words) {
        if (words.at("%.*")) {
            return values.computeIfAbsent(words.next(), name -> {
                throw words.error("a definition of " + name);
            });
        }
        if (words.at("\".*")) {
            return function.text(words.text());
        }
        if (words.at("true|false")) {
            return function.constant(Type.I1, words.next().equals("true") ? 1 : 0);
        }
        if (words.at("\\$.*")) {
            return function.register(words.register());
        }
        return words.accept("none") ? function.none() : typed(words.atType() ? words.type() : Type.I32, words);
    }

    private Node typed(Type type, Words words) {
        if (words.accept("(")) {
            List<Node> members = new ArrayList<>();
            while (!words.accept(")")) {
                members.add(argument(words));
                words.accept(",");
            }
            return function.aggregate(type, members.toArray(new Node[0]));
        }
        if (words.at("@.*")) {
            return function.global(type, details(words).symbol(), words.accept("+") ? words.number() : 0);
        }
        if (words.at("\\$.*")) {
            return function.register(words.register(), type);
        }
        return words.accept("undef") ? function.undef(type) : function.constant(type, words.number());
    }
}
