import { indentWithTab } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { python } from "@codemirror/lang-python";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import clsx from "clsx";
import { basicSetup } from "codemirror";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import type { Language } from "@/lib/hosts/protocol";
import { checkTypes, completions } from "./assist";

const LANGUAGES = {
  typescript: [javascript({ typescript: true }), completions, indentUnit.of("  ")],
  python: [python(), indentUnit.of("    ")],
};

const colour = (light: string, dark: string): string => `light-dark(${light}, ${dark})`;

const LOOK = [
  EditorView.theme({
    "&": { fontSize: "13px", minWidth: 0, flex: 1 },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--font-mono)", fontVariantLigatures: "none", lineHeight: "1.6" },
    ".cm-content": { padding: "10px 0" },
    ".cm-gutters": {
      background: "var(--color-sidebar)",
      color: "var(--color-muted-foreground)",
      border: "none",
    },
    ".cm-activeLine, .cm-activeLineGutter": { background: "transparent" },
    "&.cm-focused .cm-activeLine": { background: "#8882" },
    ".cm-cursor": { borderColor: "var(--color-foreground)" },
    ".cm-selectionBackground": { background: `${colour("#c9e8e6", "#1f4a49")} !important` },
    ".cm-tooltip, .cm-panels, .cm-textfield, .cm-button, .cm-foldPlaceholder": {
      background: "var(--color-surface)",
      color: "inherit",
      borderColor: "var(--color-control)",
    },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.keyword, color: colour("#8b2fa8", "#d9a2f0") },
      { tag: [tags.string, tags.regexp], color: colour("#14692f", "#93d9a4") },
      { tag: [tags.number, tags.bool, tags.null], color: colour("#9a4400", "#f3b479") },
      { tag: tags.comment, color: "var(--color-muted-foreground)" },
      { tag: [tags.typeName, tags.className], color: "var(--color-primary)" },
      {
        tag: [tags.function(tags.variableName), tags.function(tags.propertyName)],
        color: colour("#1d55b5", "#93bdfb"),
      },
    ]),
  ),
];

const grammar = new Compartment();

const CHECK_AFTER_MS = 700;

export interface Mark {
  line: number | undefined;
  message: string;
}

interface Props {
  label: string;
  language: Language;
  value: string;
  /** Without it, the code can only be read. */
  onChange?(value: string): void;
  /** Marked on its line, which is brought into view. */
  mark?: Mark;
  className: string;
}

export function CodeEditor({ label, language, value, onChange, mark, className }: Props): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const typed = useRef(value);
  const marked = useRef<unknown>(undefined);
  const editable = onChange !== undefined;
  const changed = useEffectEvent((text: string) => {
    if (text === typed.current) return;
    typed.current = text;
    onChange?.(text);
  });

  useEffect(() => {
    const editor = new EditorView({
      parent: parent.current as HTMLElement,
      doc: typed.current,
      extensions: [
        basicSetup,
        LOOK,
        grammar.of([]),
        editable
          ? [keymap.of([indentWithTab]), lintGutter()]
          : [EditorState.readOnly.of(true), EditorView.lineWrapping],
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && changed(state.doc.toString())),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [label, editable]);

  useEffect(() => view.current?.dispatch({ effects: grammar.reconfigure(LANGUAGES[language]) }), [language]);

  useEffect(() => {
    if (value === typed.current) return;
    typed.current = value;
    view.current?.dispatch({ changes: { from: 0, to: view.current.state.doc.length, insert: value } });
  }, [value]);

  useEffect(() => {
    const editor = view.current;
    const line = mark?.line && editor?.state.doc.line(Math.min(mark.line, editor.state.doc.lines));
    if (!editor || !line) return;
    const marks: Diagnostic[] = [{ from: line.from, to: line.to, severity: "error", message: mark.message }];
    editor.dispatch(setDiagnostics(editor.state, marks), { effects: EditorView.scrollIntoView(line.from) });
    marked.current = editor.state.doc;
  }, [mark]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: it checks the editor's own copy of `value`
  useEffect(() => {
    const editor = view.current;
    if (!editor || !editable) return;
    const { doc } = editor.state;
    const timer = setTimeout(async () => {
      const found = language === "typescript" ? await checkTypes(doc) : [];
      // A failure that was seen to happen says more.
      if (editor.state.doc === doc && marked.current !== doc)
        editor.dispatch(setDiagnostics(editor.state, found));
    }, CHECK_AFTER_MS);
    return () => clearTimeout(timer);
  }, [value, language, editable]);

  return (
    <div
      ref={parent}
      className={clsx(
        "flex overflow-hidden rounded-xl border bg-surface focus-within:border-primary",
        className,
      )}
    />
  );
}
