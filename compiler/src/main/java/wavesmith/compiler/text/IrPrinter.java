package wavesmith.compiler.text;

import java.util.HexFormat;
import java.util.List;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Signature;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;
import wavesmith.isa.Operand;

/**
 * Prints the IR at any stage, even when it is malformed. A node is one line:
 *
 * <pre>%7: i32 vector $v3 = op[immediate] %5, 12 -> b1, b2 {flags} detail(...)</pre>
 *
 * A constant without a type is an i32.
 */
public final class IrPrinter {
    private final StringBuilder out = new StringBuilder();

    private IrPrinter() {}

    public static String print(Program program) {
        IrPrinter printer = new IrPrinter();
        for (Variable variable : program.variables()) {
            printer.variable(variable);
        }
        for (Function function : program.functions()) {
            if (function.isDefined() && !printer.out.isEmpty()) {
                printer.out.append('\n');
            }
            printer.function(function);
        }
        return printer.out.toString();
    }

    public static String print(Function function) {
        IrPrinter printer = new IrPrinter();
        printer.function(function);
        return printer.out.toString();
    }

    public static String print(Node node) {
        IrPrinter printer = new IrPrinter();
        printer.node(node);
        return printer.out.toString();
    }

    private void variable(Variable variable) {
        out.append(!variable.isDefined() ? "extern " : variable.isConstant() ? "constant " : "variable ");
        out.append(Spelling.symbol(variable.name())).append(": ").append(variable.type());
        word(space(variable.addressSpace()));
        word("align " + variable.alignment());
        binding(variable);
        if (variable.contents().length > 0) {
            word("bytes \"" + HexFormat.of().formatHex(variable.contents()) + "\"");
        }
        for (Variable.Reference reference : variable.references()) {
            word("reference(" + reference.offset() + " " + reference.bytes());
            String base = reference.base() == null
                    ? ""
                    : " less " + Spelling.symbol(reference.base().name());
            word(Spelling.symbol(reference.symbol().name()) + " " + reference.addend() + base + ")");
        }
        out.append('\n');
    }

    private void binding(Symbol symbol) {
        if (symbol.linkage() != Symbol.Linkage.EXTERNAL) {
            word(Spelling.of(symbol.linkage()));
        }
        if (symbol.visibility() != Symbol.Visibility.DEFAULT) {
            word(Spelling.of(symbol.visibility()));
        }
    }

    private void function(Function function) {
        out.append(function.isKernel() ? "kernel " : "function ").append(Spelling.symbol(function.name()));
        parameters(function.parameters(), function.result());
        if (function.isVariadic()) {
            word("variadic");
        }
        binding(function);
        if (function.stage() != Function.Stage.SOURCE) {
            word("stage " + Spelling.of(function.stage()));
        }
        if (!function.signature().pieces().isEmpty() || function.signature().resultDwords() > 0) {
            detail(function.signature());
        }
        if (function.frame().size() > 0) {
            word("frame " + function.frame().size());
        }
        if (function.resources().ldsBytes() > 0) {
            word("lds " + function.resources().ldsBytes());
        }
        if (function.resources().usesDynamicLds()) {
            word("dynamic_lds");
        }
        if (function.isDefined()) {
            out.append(" {\n");
            function.blocks().forEach(this::block);
            out.append('}');
        }
        out.append('\n');
    }

    private void parameters(List<Parameter> parameters, Parameter result) {
        out.append('(');
        for (int i = 0; i < parameters.size(); i++) {
            out.append(i == 0 ? "" : ", ");
            parameter(parameters.get(i));
        }
        out.append(')');
        if (!result.type().isVoid()) {
            out.append(": ");
            parameter(result);
        }
    }

    private void parameter(Parameter parameter) {
        out.append(parameter.type());
        bits(parameter.attributes(), Spelling.PARAMETER_ATTRIBUTES);
        if (parameter.pointee() != null) {
            word("to " + parameter.pointee());
        }
        if (parameter.alignment() != 0) {
            word("align " + parameter.alignment());
        }
    }

    private void block(Block block) {
        out.append(block).append(':');
        blocks(" <- ", block.predecessors());
        out.append('\n');
        for (Node node = block.first(); node != null; node = node.next()) {
            out.append("  ");
            node(node);
            out.append('\n');
        }
    }

    private void blocks(String arrow, List<Block> blocks) {
        for (int i = 0; i < blocks.size(); i++) {
            out.append(i == 0 ? arrow : ", ").append(blocks.get(i));
        }
    }

    private void node(Node node) {
        if (!node.type().isVoid() || node.uses() > 0) {
            definition(node);
        }
        out.append(node.is(Op.MACHINE) ? node.opcode().name() : node.op().toString());
        immediate(node);
        for (int i = 0; i < node.argCount(); i++) {
            out.append(i == 0 ? " " : ", ");
            argument(node.arg(i));
        }
        if (node.op().isTerminator() && node.isPlaced()) {
            blocks(" -> ", node.block().successors());
        }
        int flags = node.flags() & ~node.op().effects();
        if (flags != 0) {
            out.append(" {");
            bits(flags, Spelling.FLAGS);
            out.append('}');
        }
        if (node.is(Op.MACHINE) && node.encoding() != node.opcode().generalEncoding()) {
            word("encoding " + Spelling.of(node.encoding()));
        }
        if (node.modifiers() != (node.is(Op.MACHINE) ? node.opcode().defaultModifiers() : 0)) {
            word("modifiers 0x" + Long.toHexString(node.modifiers()));
        }
        if (node.detail() != null) {
            detail(node.detail());
        }
    }

    private void definition(Node node) {
        out.append('%').append(node.id()).append(": ").append(node.type());
        if (node.bank() != Bank.NONE) {
            word(Spelling.of(node.bank()));
        }
        if (node.register() != Operand.NONE) {
            word(Spelling.register(node.register()));
        }
        out.append(" = ");
    }

    private void immediate(Node node) {
        String text = switch (node.op()) {
            case ICMP, FCMP, ICMP32, ICMP64, FCMP16, FCMP32, FCMP64 -> Predicate.name(node.immediate());
            case ATOMIC -> Spelling.of(AtomicOp.of(node));
            case PARAM, RESULT, FRAME, EXTRACT -> Long.toString(node.immediate());
            default -> node.immediate() == 0 ? "" : Long.toString(node.immediate());
        };
        if (!text.isEmpty()) {
            out.append('[').append(text).append(']');
        }
    }

    private void argument(Node node) {
        Type type = node.type();
        switch (node.op()) {
            case NONE -> out.append(node.detail() instanceof Detail.Text text ? Spelling.quoted(text.value()) : "none");
            case UNDEF -> out.append(type).append(" undef");
            case CONST -> constant(node);
            case REGISTER -> {
                if (!type.equals(Type.dwords(Math.max(1, Operand.width(node.register()))))) {
                    out.append(type).append(' ');
                }
                out.append(Spelling.register(node.register()));
            }
            case GLOBAL -> {
                out.append(type)
                        .append(' ')
                        .append(Spelling.symbol(node.detail(Symbol.class).name()));
                out.append(node.immediate() == 0 ? "" : "+" + node.immediate());
            }
            case AGGREGATE -> {
                out.append(type).append(" (");
                for (int i = 0; i < node.argCount(); i++) {
                    out.append(i == 0 ? "" : ", ");
                    argument(node.arg(i));
                }
                out.append(')');
            }
            default -> out.append('%').append(node.id());
        }
    }

    private void constant(Node node) {
        if (node.type().isBool()) {
            out.append(node.immediate() != 0);
            return;
        }
        if (!node.type().equals(Type.I32)) {
            out.append(node.type()).append(' ');
        }
        long signed = node.signedValue();
        out.append(Spelling.number(signed < 0 && signed >= -4096 ? signed : node.immediate()));
    }

    private void detail(Detail detail) {
        switch (detail) {
            case Symbol symbol -> word(Spelling.symbol(symbol.name()));
            case Input input -> word("input(" + Spelling.of(input) + ")");
            case Access access -> access(access);
            case Bindings bindings -> bindings(bindings);
            case Signature signature -> signature(signature);
            case Detail.Cases cases -> {
                word("cases(");
                for (long value : cases.values()) {
                    word(Spelling.number(value));
                }
                out.append(')');
            }
            case Detail.Indices indices -> {
                word("indices(");
                for (int value : indices.values()) {
                    word(Integer.toString(value));
                }
                out.append(')');
            }
            case Detail.CallSite site -> {
                word("site");
                parameters(site.parameters(), site.result());
                if (site.fixedCount() != site.parameters().size()) {
                    word("fixed " + site.fixedCount());
                }
            }
            case Detail.AssemblyText text ->
                word("assembly(" + Spelling.quoted(text.template()) + " " + Spelling.quoted(text.constraints()) + ")");
            default -> word(detail.toString());
        }
    }

    private void access(Access access) {
        word("access(" + space(access.space()) + " " + access.bytes() + " align " + access.alignment());
        if (access.ordering() != Access.Ordering.NOT_ATOMIC) {
            word(Spelling.of(access.ordering()) + " " + Spelling.of(access.scope()));
        }
        bits(access.properties(), Spelling.ACCESS_PROPERTIES);
        if (access.object() != Access.ANY_OBJECT) {
            word("object " + access.object());
        }
        out.append(')');
    }

    private void signature(Signature signature) {
        word("signature(");
        for (Signature.Piece piece : signature.pieces()) {
            word(Spelling.of(piece.bank()));
            if (piece.bank() == Bank.NONE) {
                word(piece.bytes() + " " + piece.alignment());
            }
        }
        word("-> " + signature.resultDwords() + ")");
    }

    private void bindings(Bindings bindings) {
        word("bindings(");
        bindings.inputs().forEach(this::constraint);
        word("->");
        bindings.outputs().forEach(this::constraint);
        if (!bindings.clobbers().isEmpty()) {
            word("clobbers");
            bindings.clobbers().forEach(register -> word(Spelling.register(register)));
        }
        if (!bindings.template().isEmpty()) {
            word(Spelling.quoted(bindings.template()));
        }
        if (bindings.callee() != null) {
            word(Spelling.symbol(bindings.callee().name()));
        }
        out.append(')');
    }

    private void constraint(Bindings.Constraint constraint) {
        word(
                constraint.register() != Operand.NONE
                        ? Spelling.register(constraint.register())
                        : Spelling.of(constraint.bank()) + ":" + constraint.dwords());
        if (constraint.tiedOutput() >= 0) {
            out.append('=').append(constraint.tiedOutput());
        }
        if (constraint.isEarly()) {
            out.append('&');
        }
    }

    private static String space(int space) {
        return space < Spelling.ADDRESS_SPACES.size() ? Spelling.ADDRESS_SPACES.get(space) : Integer.toString(space);
    }

    private void bits(int set, List<String> names) {
        for (int rest = set; rest != 0; rest &= rest - 1) {
            word(Spelling.bit(names, Integer.numberOfTrailingZeros(rest)));
        }
    }

    private void word(String word) {
        char last = out.charAt(out.length() - 1);
        out.append(last == '(' || last == '{' ? "" : " ").append(word);
    }
}
