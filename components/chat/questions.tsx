import { useTranslations } from "next-intl";
import { type ReactNode, useEffect } from "react";
import type { Question } from "@/lib/chats/events";
import { api } from "../api";
import { FormDialog } from "../ui/dialog";
import { Input } from "../ui/field";
import { orToast, useAction } from "../use-action";
import { execute } from "./sandbox";

const started = new Set<string>();

export function answer(chatId: string, id: string, value: unknown): Promise<unknown> {
  return api(`/api/v1/chats/${chatId}/answer`, { id, value });
}

/** Asks filters' questions one at a time, and runs their scripts. */
export function Questions({ chatId, questions }: { chatId: string; questions: Question[] }): ReactNode {
  useEffect(() => {
    for (const question of questions) {
      if (question.type !== "execute" || started.has(question.id)) continue;
      started.add(question.id);
      orToast(execute(question.code).then((value) => answer(chatId, question.id, value)));
    }
  }, [chatId, questions]);
  const question = questions.find((one) => one.type === "confirmation" || one.type === "input");
  return question && <Ask key={question.id} chatId={chatId} question={question} />;
}

function Ask({
  chatId,
  question,
}: {
  chatId: string;
  question: Extract<Question, { title: string }>;
}): ReactNode {
  const t = useTranslations("chat");
  const action = useAction((form: FormData) => answer(chatId, question.id, form.get("answer") ?? true));
  const title = question.title || t("question");
  return (
    <FormDialog
      unasked
      title={title}
      description={question.message}
      action={action}
      verb={t("confirm")}
      onClose={() => orToast(answer(chatId, question.id, false))}
    >
      {question.type === "input" && (
        <Input
          name="answer"
          aria-label={t("answer")}
          autoComplete="off"
          type={question.secret ? "password" : "text"}
          placeholder={question.placeholder}
          defaultValue={question.value}
        />
      )}
    </FormDialog>
  );
}
