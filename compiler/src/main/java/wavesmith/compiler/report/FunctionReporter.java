package wavesmith.compiler.report;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.AllocationLog;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.SourceMap;
import wavesmith.compiler.ir.SourcePlace;
import wavesmith.compiler.machine.regalloc.Budget;
import wavesmith.compiler.object.code.FinishedFunction;
import wavesmith.compiler.report.SpilledValue.Cause;
import wavesmith.compiler.report.SpilledValue.Home;
import wavesmith.isa.Instruction;
import wavesmith.isa.Target;
import wavesmith.isa.object.SourceLine;
import wavesmith.isa.object.SymbolNames;

/** Joins a function's final instructions to the nodes that they came from, and so to the allocator's log. */
final class FunctionReporter {
    private final Function function;
    private final AllocationLog log;
    private final IrListing ir;
    private final Map<Integer, Provenance> provenances = new HashMap<>();
    private final List<CodeLine> code = new ArrayList<>();
    /** By node: the line of its own instruction, which follows any waits for it. */
    private final Map<Node, Integer> lines = new HashMap<>();

    private final Map<RegisterKind, Map<Node, Integer>> live = new EnumMap<>(RegisterKind.class);

    FunctionReporter(Function function, IrListing ir) {
        this.function = function;
        this.log = Objects.requireNonNull(function.frame().allocationLog());
        this.ir = ir;
    }

    FunctionReport report(FinishedFunction body, @Nullable KernelFigures kernel, List<FunctionReport.PassText> passes) {
        for (RegisterKind kind : RegisterKind.values()) {
            live.put(kind, liveAtEveryNode(log.pressure(kind.bank()).live()));
        }
        list(body);
        List<SpilledValue> spills = log.spills().stream()
                .filter(spill -> !spill.stores().isEmpty() || !spill.reloads().isEmpty())
                .map(this::describe)
                .toList();
        return new FunctionReport(function.name(), kernel, vectorBudget(), code, spills, passes);
    }

    /** The allocator knows a bank's pressure only at the nodes that touch it. Any other takes that of the last such node. */
    private Map<Node, Integer> liveAtEveryNode(Map<Node, Integer> known) {
        Map<Node, Integer> all = new HashMap<>();
        int count = 0;
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                count = known.getOrDefault(node, count);
                all.put(node, count);
            }
        }
        return all;
    }

    private void list(FinishedFunction body) {
        List<Instruction> instructions = body.locatedInstructions();
        StringBuilder text = new StringBuilder();
        body.appendAssembly(text, ".L", SymbolNames::quote, _ -> {});
        int next = 0;
        for (String line : text.toString().split("\n", -1)) {
            if (line.startsWith("\t")) {
                Instruction instruction = instructions.get(next++);
                add(line.substring(1), instruction.address, instruction);
            } else if (!line.isEmpty() && next < instructions.size()) {
                add(line, -1, instructions.get(next));
            }
        }
    }

    private void add(String text, int address, Instruction instruction) {
        Node node = log.labelled(instruction.location);
        if (node != null) {
            lines.put(node, code.size());
        }
        Instruction partner = instruction.partner;
        Node partnerNode = partner == null ? null : log.labelled(partner.location);
        if (partnerNode != null) {
            lines.put(partnerNode, code.size());
        }
        Loop loop = node == null ? null : node.block().loop();
        code.add(new CodeLine(
                text,
                address,
                address < 0 || node == null ? Provenance.UNKNOWN : provenance(node.location()),
                loop == null ? 0 : loop.depth(),
                live(RegisterKind.VGPR, node, partnerNode),
                live(RegisterKind.AGPR, node, partnerNode),
                live(RegisterKind.SGPR, node, partnerNode)));
    }

    private int live(RegisterKind kind, @Nullable Node node, @Nullable Node partner) {
        Map<Node, Integer> counts = Objects.requireNonNull(live.get(kind));
        return Math.max(counts.getOrDefault(node, 0), counts.getOrDefault(partner, 0));
    }

    private Provenance provenance(int location) {
        return provenances.computeIfAbsent(location, _ -> {
            SourceMap map = function.sourceMap();
            List<SourceLine> source = new ArrayList<>();
            for (SourcePlace place = map == null ? null : map.at(location); place != null; place = place.caller()) {
                source.add(place.line());
            }
            // clang makes an OpenCL kernel a call of its own body, on the line where the kernel starts.
            SourcePlace start = map == null ? null : map.at(function.location());
            if (source.size() > 1 && start != null && isSameLine(source.getLast(), start.line())) {
                source.removeLast();
            }
            return new Provenance(ir.lineOf().applyAsInt(location), source);
        });
    }

    private static boolean isSameLine(SourceLine a, SourceLine b) {
        return a.line() == b.line() && a.path().equals(b.path());
    }

    private SpilledValue describe(AllocationLog.Spill spill) {
        int capacity = log.pressure(spill.bank()).capacity();
        Node call = spill.call();
        Node nextUse = spill.nextUse();
        Cause cause = spill.pressure() > capacity ? Cause.PRESSURE : call != null ? Cause.CALL : Cause.PLACEMENT;
        return new SpilledValue(
                RegisterKind.of(spill.bank()),
                spill.registers(),
                provenance(spill.definition().location()),
                home(spill),
                cause,
                lineAtOrAfter(cause == Cause.CALL && call != null ? call : spill.peak()),
                spill.pressure(),
                capacity,
                nextUse == null ? -1 : lineAtOrAfter(nextUse),
                linesOf(spill.stores()),
                linesOf(spill.reloads()));
    }

    private static Home home(AllocationLog.Spill spill) {
        if (RegisterKind.of(spill.bank()) == RegisterKind.SGPR) {
            return Home.VGPR_LANES;
        }
        List<Node> transfers = spill.reloads().isEmpty() ? spill.stores() : spill.reloads();
        return transfers.stream().anyMatch(node -> node.detail() != null) ? Home.SCRATCH : Home.AGPRS;
    }

    private List<Integer> linesOf(List<Node> nodes) {
        return nodes.stream()
                .filter(lines::containsKey)
                .map(lines::get)
                .sorted()
                .toList();
    }

    /** Even a node that was removed leads on from where it was. The last node of a block may be a jump that was dropped. */
    private int lineAtOrAfter(Node start) {
        Node node = start;
        for (Node next = node.next(); !lines.containsKey(node) && next != null; next = next.next()) {
            node = next;
        }
        for (Node previous = node; previous != null; previous = previous.previous()) {
            Integer line = lines.get(previous);
            if (line != null) {
                return line;
            }
        }
        return -1;
    }

    private String vectorBudget() {
        Target target = function.target();
        Attributes attributes = function.attributes();
        int budget = Budget.vectorRegisters(function);
        int byWorkgroup = target.simd().vgprBudget(target.simd().minOccupancy(attributes.maxWorkgroupSize()));
        if (budget >= target.simd().vgprBudget(1)) {
            return "the hardware has";
        } else if (budget >= byWorkgroup) {
            return "workgroups of " + attributes.maxWorkgroupSize() + " leave";
        }
        boolean isByWaves =
                attributes.minWavesPerUnit() > 0 && budget == target.simd().vgprBudget(attributes.minWavesPerUnit());
        return isByWaves ? "amdgpu-waves-per-eu leaves" : "amdgpu-num-vgpr leaves";
    }
}
