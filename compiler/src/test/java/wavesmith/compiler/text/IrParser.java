package wavesmith.compiler.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Signature;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;
import wavesmith.isa.Target;

/** Reads what {@link IrPrinter} writes, so that a test can start at any stage. A ';' at its start makes a line a comment. */
public final class IrParser {
    private final Program program;
    private final Map<String, Symbol> symbols = new HashMap<>();
    /** What has to wait until every symbol is declared. */
    private final List<Runnable> deferred = new ArrayList<>();

    private IrParser(Target target) {
        program = new Program(target);
    }

    public static Program parse(String text, Target target) {
        IrParser parser = new IrParser(target);
        List<Words> body = new ArrayList<>();
        for (String line : text.lines().map(String::strip).toList()) {
            Words words = new Words(line);
            if (words.at("kernel|function")) {
                body = new ArrayList<>();
                parser.function(words, body);
            } else if (words.at("extern|constant|variable")) {
                parser.variable(words);
            } else if (!words.at("|;|}")) {
                body.add(words);
            }
        }
        parser.deferred.forEach(Runnable::run);
        return parser.program;
    }

    private DetailParser details(Words words) {
        return new DetailParser(words, symbols, program.target());
    }

    private void declare(Symbol symbol, Words words) {
        symbol.setLinkage(words.constantOr(Symbol.Linkage.EXTERNAL));
        symbol.setVisibility(words.constantOr(Symbol.Visibility.DEFAULT));
        symbols.put(symbol.name(), symbol);
    }

    private void variable(Words words) {
        String kind = words.next();
        String name = words.text();
        words.expect(":");
        Type type = words.type();
        Variable variable = new Variable(name, 0, type, words.addressSpace());
        variable.setAlignment(words.integerAfter("align"));
        declare(variable, words);
        if (!kind.equals("extern")) {
            variable.define(
                    HexFormat.of().parseHex(words.accept("bytes") ? words.text() : ""), kind.equals("constant"));
        }
        program.variables().add(variable);
        deferred.add(() -> {
            while (words.accept("reference") && words.accept("(")) {
                variable.references()
                        .add(new Variable.Reference(
                                words.integer(), words.integer(), details(words).symbol(), words.number()));
                words.expect(")");
            }
        });
    }

    private void function(Words words, List<Words> body) {
        boolean isKernel = words.next().equals("kernel");
        Function function = new Function(words.text(), 0, program.target());
        DetailParser details = details(words);
        function.declare(isKernel, details.parameters(), details.result(), words.accept("variadic"));
        declare(function, words);
        if (words.accept("stage")) {
            function.setStage(words.constant(Function.Stage.class));
        }
        if (words.at("signature")) {
            function.setSignature((Signature) details.detail());
        }
        function.frame().allocate(words.integerAfter("frame"), 1);
        function.resources().setLds(words.integerAfter("lds"), words.accept("dynamic_lds"));
        program.functions().add(function);
        deferred.add(() -> new BodyParser(function, symbols).parse(body));
    }
}
