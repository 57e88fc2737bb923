package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import wavesmith.compiler.fuzz.Flow.Company;
import wavesmith.compiler.ir.Type;

/** A function that is being written: its variables, its control flow, and the kinds of statement that it draws from. */
final class Body {
    private record Kind(Company least, Consumer<Company> writer) {}

    final Scope scope;
    final Flow flow;

    private final Draft draft;
    private final List<Kind> kinds = new ArrayList<>();
    private Runnable afterEach = () -> {};

    /** Follows the line with the function's head. Every function knows its work item as {@code %item}. */
    Body(Scope scope, String name) {
        this.scope = scope;
        this.draft = scope.draft;
        draft.line("entry:");
        draft.effect("%item = call i32 @llvm.amdgcn.workitem.id.x()");
        scope.declareReadable(Type.I32, false, "%item");
        if (!scope.choose.oneIn(3)) {
            scope.keepDigest();
        }
        this.flow = new Flow(scope, name, this::writeStatement);
        allow(6, Company.UNKNOWN, scope::writeAssignment);
    }

    /** Starts a function of the module's own. */
    static Body define(Choices choose, Draft draft, String result, String name, String rest) {
        draft.line("define internal " + result + " " + name + rest + " {");
        return new Body(new Scope(choose, draft), name);
    }

    /** Adds a kind of statement, for places where the company is at least as well known as given. */
    void allow(int weight, Company least, Runnable writer) {
        allow(weight, least, _ -> writer.run());
    }

    void allow(int weight, Company least, Consumer<Company> writer) {
        for (int i = 0; i < weight; i++) {
            kinds.add(new Kind(least, writer));
        }
    }

    void afterEachStatement(Runnable writer) {
        afterEach = writer;
    }

    private void writeStatement(Company company) {
        Kind kind = scope.choose.among(kinds);
        while (kind.least.compareTo(company) < 0) {
            kind = scope.choose.among(kinds);
        }
        kind.writer.accept(company);
        afterEach.run();
    }

    void writeReturn(Type type) {
        String value = type.isAggregate()
                ? draft.struct(type, field -> scope.digested(field, scope.expressions.of(field, 1)))
                : scope.digested(type, scope.expressions.of(type, 2));
        draft.effect("ret " + type + " " + value);
    }

    /** Returns any value of a type, and ends the function. */
    void end(Type result) {
        writeReturn(result);
        draft.close("  ret " + result + " zeroinitializer\n");
        end();
    }

    void end() {
        draft.line("}");
        draft.keep();
    }
}
