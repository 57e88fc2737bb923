package wavesmith.compiler.analysis;

import java.util.ArrayList;
import java.util.List;

/** Finds the strongly connected components of a directed graph (Tarjan, 1972), without recursion. */
public final class StrongComponents {
    private static final int COMPLETE = Integer.MAX_VALUE;

    private final int[][] successors;
    private final List<int[]> components = new ArrayList<>();

    /** When the search reached each vertex, from 1; {@link #COMPLETE} once it is in a component. */
    private final int[] visit;
    /** The earliest visit among the open vertices that each can reach. */
    private final int[] earliest;
    /** The visited vertices whose component is not complete. */
    private final int[] open;

    private final int[] path;
    private final int[] nextSuccessor;
    private int openCount;
    private int visitCount;

    private StrongComponents(int[][] successors) {
        this.successors = successors;
        visit = new int[successors.length];
        earliest = new int[successors.length];
        open = new int[successors.length];
        path = new int[successors.length];
        nextSuccessor = new int[successors.length];
    }

    /** Each comes after those that it leads to, and has last the vertex by which it was entered. Negative successors are passed over. */
    public static List<int[]> of(int[][] successors) {
        StrongComponents search = new StrongComponents(successors);
        for (int root = 0; root < successors.length; root++) {
            search.from(root);
        }
        return search.components;
    }

    private void from(int root) {
        int depth = visit[root] == 0 ? enter(root, 0) : 0;
        while (depth > 0) {
            int vertex = path[depth - 1];
            if (nextSuccessor[vertex] < successors[vertex].length) {
                int next = successors[vertex][nextSuccessor[vertex]++];
                if (next >= 0 && visit[next] == 0) {
                    depth = enter(next, depth);
                } else if (next >= 0) {
                    earliest[vertex] = Math.min(earliest[vertex], visit[next]);
                }
            } else {
                depth--;
                if (earliest[vertex] == visit[vertex]) {
                    complete(vertex);
                } else {
                    earliest[path[depth - 1]] = Math.min(earliest[path[depth - 1]], earliest[vertex]);
                }
            }
        }
    }

    private int enter(int vertex, int depth) {
        visit[vertex] = earliest[vertex] = ++visitCount;
        open[openCount++] = vertex;
        path[depth] = vertex;
        return depth + 1;
    }

    private void complete(int first) {
        int size = 1;
        while (open[openCount - size] != first) {
            size++;
        }
        int[] members = new int[size];
        for (int i = 0; i < size; i++) {
            members[i] = open[--openCount];
            visit[members[i]] = COMPLETE;
        }
        components.add(members);
    }
}
