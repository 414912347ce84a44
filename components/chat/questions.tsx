import { useTranslations } from "next-intl";
import { type ReactNode, useEffect } from "react";
import type { Question } from "@/lib/chats/events";
import { api } from "../api";
import { Button } from "../ui/button";
import { Dialog, DialogButtons } from "../ui/dialog";
import { Input } from "../ui/field";
import { Form, FormError } from "../ui/form";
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
    <Dialog
      unasked
      title={title}
      description={question.message}
      onClose={() => orToast(answer(chatId, question.id, false))}
    >
      <Form action={action}>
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
        <FormError of={action} />
        <DialogButtons>
          <Button type="submit" look="primary" busy={action.pending}>
            {t("confirm")}
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}
