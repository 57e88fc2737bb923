package wavesmith.compiler.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.ModuleAssembly;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Signature;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Target;

/** Reads the details of nodes, and the parts that a function's header shares with them. */
record DetailParser(Words words, Map<String, Symbol> symbols, Target target) {
    Detail detail() {
        if (words.at("@.*")) {
            return symbol();
        }
        String kind = words.next();
        if (kind.equals("site")) {
            List<Parameter> parameters = parameters();
            Parameter result = result();
            return new Detail.CallSite(parameters, result, words.accept("fixed") ? words.integer() : parameters.size());
        }
        words.expect("(");
        Detail detail = switch (kind) {
            case "input" -> words.constant(Input.class);
            case "access" -> access();
            case "bindings" -> bindings();
            case "signature" -> signature();
            case "cases" -> new Detail.Cases(numbers());
            case "indices" ->
                new Detail.Indices(
                        Arrays.stream(numbers()).mapToInt(Math::toIntExact).toArray());
            case "assembly" -> new ModuleAssembly().statement(words.text(), words.text(), List.of());
            default -> throw words.error("a detail, not " + kind + ",");
        };
        words.expect(")");
        return detail;
    }

    /** A name that no line declares, such as an intrinsic's, is taken for a function. */
    Symbol symbol() {
        return symbols.computeIfAbsent(words.text(), name -> new Function(name, 0, target));
    }

    List<Parameter> parameters() {
        List<Parameter> parameters = new ArrayList<>();
        words.expect("(");
        while (!words.accept(")")) {
            parameters.add(parameter());
            words.accept(",");
        }
        return parameters;
    }

    Parameter result() {
        return words.accept(":") ? parameter() : Parameter.of(Type.VOID);
    }

    private Parameter parameter() {
        Type type = words.type();
        int attributes = words.bits(Spelling.PARAMETER_ATTRIBUTES);
        return new Parameter(
                "", type, attributes, words.accept("to") ? words.type() : null, words.integerAfter("align"));
    }

    private long[] numbers() {
        LongStream.Builder numbers = LongStream.builder();
        while (!words.at("\\)")) {
            numbers.add(words.number());
        }
        return numbers.build().toArray();
    }

    private Access access() {
        return new Access(
                words.addressSpace(),
                words.integer(),
                words.integerAfter("align"),
                words.constantOr(Access.Ordering.NOT_ATOMIC),
                words.constantOr(Access.Scope.SYSTEM),
                words.bits(Spelling.ACCESS_PROPERTIES),
                words.integerAfter("object"));
    }

    private Signature signature() {
        List<Signature.Piece> pieces = new ArrayList<>();
        while (!words.accept("->")) {
            Bank bank = words.constant(Bank.class);
            pieces.add(
                    bank == Bank.NONE
                            ? new Signature.Piece(bank, words.integer(), words.integer())
                            : new Signature.Piece(bank, 4, 4));
        }
        return new Signature(pieces, words.integer());
    }

    private Bindings bindings() {
        List<Bindings.Constraint> inputs = constraints();
        words.expect("->");
        List<Bindings.Constraint> outputs = constraints();
        List<Integer> clobbers = new ArrayList<>();
        words.accept("clobbers");
        while (words.at("\\$.*")) {
            clobbers.add(words.register());
        }
        String template = words.at("\".*") ? words.text() : "";
        return new Bindings(inputs, outputs, clobbers, template, words.at("@.*") ? (Function) symbol() : null);
    }

    private List<Bindings.Constraint> constraints() {
        List<Bindings.Constraint> constraints = new ArrayList<>();
        while (words.at("\\$.*|none|scalar|vector|accumulator|scc")) {
            Bindings.Constraint place = words.at("\\$.*")
                    ? Bindings.Constraint.fixed(words.register())
                    : Bindings.Constraint.any(words.constant(Bank.class), words.integerAfter(":"));
            int tied = words.accept("=") ? words.integer() : -1;
            constraints.add(
                    new Bindings.Constraint(place.bank(), place.dwords(), place.register(), tied, words.accept("&")));
        }
        return constraints;
    }
}
